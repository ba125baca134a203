#include "render/effects/particle_renderer.hpp"

#include <shoal/ecs/world.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::string_view particles_glsl =
#include "shaders/particles.glsl.inc"
    ;

constexpr std::size_t texels_per_particle = sizeof(ParticleBirth) / sizeof(vec4);
/// As many as indices of 16 bits reach.
constexpr std::uint32_t quads_per_draw = 16'383;

void set_style(const gl::Program& program, const ParticleEmitter& style) {
    std::array<vec4, ParticleEmitter::max_keys> sizes{};
    std::ranges::transform(style.size, sizes.begin(), [](float size) { return vec4(size); });
    program.set("u_sizes", sizes);
    program.set("u_colors", style.color);
    program.set("u_last_keys", vec2(style.size.size() - 1, style.color.size() - 1));
    program.set("u_forces", vec4(style.gravity, style.drag));
    // The picture's colours are sRGB, in which a factor of light is about this power of itself.
    program.set("u_style", vec3(std::pow(style.brightness, 1 / 2.2F), style.stretch, style.softness));
}

}  // namespace

void ParticleRenderer::upload(const Particles& particles, RenderStats& stats) {
    std::erase_if(rings_, [](const auto& each) { return each.first.expired(); });
    for (const std::shared_ptr<ParticlePool>& pool : particles.pools()) {
        Ring& ring = rings_[pool];
        const std::span<const ParticleBirth> all = pool->ring();
        ring.texture.grow(all.size() * texels_per_particle, false);
        if (std::exchange(ring.revision, pool->revision()) != pool->revision()) ring.end = 0;
        for (ring.end = std::max(ring.end, pool->begin()); ring.end < pool->end();) {
            const auto first = static_cast<std::size_t>(ring.end % all.size());
            const auto count =
                static_cast<std::size_t>(std::min<std::uint64_t>(pool->end() - ring.end, all.size() - first));
            ring.texture.write(first * texels_per_particle, &all[first], count * texels_per_particle);
            ring.end += count;
            stats.uploaded += count * sizeof(ParticleBirth);
        }
        stats.particles += pool->end() - pool->begin();
    }
}

bool ParticleRenderer::wants_depths(const Particles& particles) {
    return std::ranges::any_of(
        particles.pools(), [](const auto& pool) { return pool->begin() < pool->end() && pool->style().softness > 0; });
}

void ParticleRenderer::draw(const RenderFrame& frame, const Particles& particles, ShaderFeatures scene,
                            GpuAssetCache& assets) {
    for (const Blend blend : {Blend::mix, Blend::add}) {
        for (const std::shared_ptr<ParticlePool>& pool : particles.pools()) {
            const ParticleEmitter& style = pool->style();
            if (style.blend != blend || pool->begin() == pool->end()) continue;
            const auto texture = style.texture.empty() ? std::shared_ptr<const Texture>()
                                                       : frame.world.singleton<Assets>().texture(style.texture);
            if (!texture) frame.report(texture.error().message);
            const bool is_textured = texture && *texture;
            const gl::Program* const program =
                use_program(frame, scene.unlit()
                                       .set(ShaderFeatures::soft, scene.has(ShaderFeatures::soft) && style.softness > 0)
                                       .set(ShaderFeatures::textured, is_textured)
                                       .set(ShaderFeatures::additive, blend == Blend::add)
                                       .set(ShaderFeatures::trail, style.trail));
            if (!program) continue;
            bind_quads();
            gl::bind(gl::Unit::frames, GL_TEXTURE_2D, rings_[pool].texture);
            if (is_textured) {
                assets.bind(gl::Unit::texture, *texture, **texture,
                            {Material::Wrap::clamp, Material::Wrap::clamp, true, true});
            }
            set_style(*program, style);
            program->set("u_now", static_cast<int>(particles.now()));
            gl::PassState{.writes_depth = false, .blends = true}.apply();
            draw_quads(*program, *pool, frame.stats);
        }
    }
}

const gl::Program* ParticleRenderer::use_program(const RenderFrame& frame, ShaderFeatures features) {
    auto found = programs_.find(features.key());
    if (found == programs_.end()) {
        found = programs_.emplace(features.key(), gl::Program::compile({features.preamble(), particles_glsl})).first;
        if (found->second) gl::assign_units(*found->second);
    }
    if (!found->second) return frame.report(found->second.error().message), nullptr;
    found->second->use();
    return &*found->second;
}

/// Quads are pulled by their vertex numbers and not instanced, since instances of four vertices keep a GPU half idle.
void ParticleRenderer::bind_quads() {
    glBindVertexArray(array_);
    if (indices_) return;
    std::vector<std::uint16_t> indices;
    for (std::uint32_t quad = 0; quad < quads_per_draw; ++quad) {
        for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3})
            indices.push_back(static_cast<std::uint16_t>(4 * quad + corner));
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.emplace());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(indices).size_bytes()), indices.data(),
                 GL_STATIC_DRAW);
}

void ParticleRenderer::draw_quads(const gl::Program& program, const ParticlePool& pool, RenderStats& stats) const {
    program.set("u_ring_mask", static_cast<int>(pool.ring().size() - 1));
    for (std::uint64_t first = pool.begin(); first < pool.end(); first += quads_per_draw) {
        const std::uint64_t quads = std::min<std::uint64_t>(pool.end() - first, quads_per_draw);
        program.set("u_first", static_cast<int>(first % pool.ring().size()));
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(6 * quads), GL_UNSIGNED_SHORT, nullptr);
        ++stats.draws;
        stats.triangles += 2 * quads;
    }
}

}  // namespace shoal::detail
