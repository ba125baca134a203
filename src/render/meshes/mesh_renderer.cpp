#include "render/meshes/mesh_renderer.hpp"

#include <algorithm>
#include <bit>

#include "render/gl/device.hpp"

namespace shoal::detail {
namespace {

using Pass = MeshRenderer::Pass;

constexpr float least_opaque_alpha = 0.995F;

bool is_sorted(Pass pass) { return pass == Pass::cores || pass == Pass::mixed; }

bool belongs_to(Pass pass, const Look& look, const Material& material) {
    const Blend blend = effective_blend(look, material);
    if (pass == Pass::cores) {
        return blend == Blend::mix && look.blend == Blend::automatic && material.texture &&
               look.color.a * material.color.a >= least_opaque_alpha;
    }
    return pass == Pass::mixed ? blend == Blend::mix : pass == Pass::added ? blend == Blend::add : writes_depth(blend);
}

/// Calls `visit(instances, level, mirrored)` for each draw that a part would take.
template <class F>
void each_draw(const Batch& batch, Pass pass, const F& visit) {
    const auto offer = [&](DrawRange instances, int level, bool mirrored) {
        if (instances.count > 0) visit(instances, level, mirrored);
    };
    if (is_sorted(pass)) return offer(batch.slots().sorted(), 0, false);
    for (const bool mirrored : {false, true}) {
        for (int level = 0; level < bins::levels; ++level) {
            pass == Pass::shadows
                ? offer(batch.slots().casting(mirrored, level), std::max(level, batch.shadow_level()), mirrored)
                : offer(batch.slots().seen(mirrored, level), level, mirrored);
        }
    }
}

ShaderFeatures features_of(const Batch& batch, const Material& material, Pass pass, ShaderFeatures scene) {
    const Blend blend = pass == Pass::cores ? Blend::cutout : effective_blend(batch.look(), material);
    const std::optional<SpriteSheet>& sheet = batch.resources().geometry->source->sheet;
    const bool casts = pass == Pass::shadows;
    const bool is_painted = !casts || blend == Blend::cutout;
    const bool lit = !casts && material.lit && batch.look().lit;
    return ShaderFeatures()
        .set(ShaderFeatures::casts, casts)
        .set(ShaderFeatures::glides, batch.matrices().glide() < 1)
        .set(ShaderFeatures::tinted, batch.tints() != nullptr)
        .set(ShaderFeatures::has_values, batch.values() != nullptr)
        .set(ShaderFeatures::posed, batch.poses() != nullptr)
        .set(ShaderFeatures::sprite, sheet.has_value())
        .set(ShaderFeatures::faces_camera, sheet && sheet->faces_camera)
        .set(ShaderFeatures::textured, is_painted && (material.texture || batch.resources().texture))
        .set(ShaderFeatures::two_sided, material.two_sided)
        .set(ShaderFeatures::sorts_sides, is_sorted(pass) && batch.slots().has_mirrored())
        .set(ShaderFeatures::cutout, blend == Blend::cutout)
        .set(ShaderFeatures::mixes, blend == Blend::mix)
        .set(ShaderFeatures::adds, blend == Blend::add)
        .set(ShaderFeatures::lit, lit)
        .set(ShaderFeatures::shadowed, lit && scene.has(ShaderFeatures::shadowed))
        .set(ShaderFeatures::fogged, !casts && scene.has(ShaderFeatures::fogged));
}

void offer_instances(const Batch& batch) {
    GlDevice::offer(batch.matrices().newer(), gl::Unit::matrices, GL_RGBA32F);
    GlDevice::offer(batch.matrices().older(), gl::Unit::older, GL_RGBA32F);
    if (batch.matrices().origins()) GlDevice::offer(*batch.matrices().origins(), gl::Unit::origins, GL_R32I);
    if (batch.tints()) GlDevice::offer(*batch.tints(), gl::Unit::tints, GL_RGBA8);
    if (batch.values()) GlDevice::offer(*batch.values(), gl::Unit::values, GL_RGBA32F);
    if (batch.poses()) GlDevice::offer(*batch.poses(), gl::Unit::poses, GL_RGBA32UI);
    glBindBuffer(GL_ARRAY_BUFFER, GlDevice::id_of(batch.slots().buffer()));
}

}  // namespace

void MeshRenderer::draw(const Batch& batch, Pass pass, ShaderFeatures scene, RenderStats& stats) {
    std::uint64_t instances = 0;
    each_draw(batch, pass, [&](DrawRange some, int /*level*/, bool /*mirrored*/) { instances += some.count; });
    if (pass == Pass::shadows) stats.casting += instances;
    if (pass == Pass::solid) stats.seen += instances;
    if (instances == 0) return;

    const Look& look = batch.look();
    const Geometry& geometry = *batch.resources().geometry;
    const Model& model = geometry.source->model;
    bool is_bound = false;
    for (std::size_t part = 0; part < model.parts.size(); ++part) {
        const Material& material = model.parts[part].material;
        const Blend blend = effective_blend(look, material);
        if (!belongs_to(pass, look, material)) continue;
        const ShaderFeatures features = features_of(batch, material, pass, scene);
        const gl::Program* const program = choose_program(batch, features, stats);
        if (!program) continue;
        if (!std::exchange(is_bound, true)) {
            uploads_.bind(batch.resources().geometry);
            offer_instances(batch);
        }

        program->use();
        program->set("u_color", material.color * look.color);
        program->set("u_cutoff", pass == Pass::cores           ? least_opaque_alpha
                                 : look.blend == Blend::cutout ? 0.5F
                                                               : material.cutoff);
        program->set("u_shine", look.shine);
        program->set("u_glide", vec2(batch.matrices().glide(), batch.matrices().longest_glide()));
        program->set("u_vertex_count", static_cast<int>(model.mesh.vertices.size()));
        bind_texture(batch, material, blend, *program);
        const bool blends = pass == Pass::mixed || pass == Pass::added;
        gl::PassState state{.writes_depth = !blends,
                            .blends = blends,
                            .culls_back_faces = !material.two_sided && !features.has(ShaderFeatures::sorts_sides),
                            .casts_shadows = pass == Pass::shadows};
        state.apply();
        each_draw(batch, pass, [&](DrawRange some, int level, bool mirrored) {
            const DrawRange indices = geometry.levels[level].parts[part];
            program->set("u_swell", geometry.levels[level].inflation);
            if (std::exchange(state.clockwise, mirrored) != mirrored) state.apply();
            glVertexAttribIPointer(GpuAssetCache::slot_location, 1, GL_INT, 0, gl::offset(sizeof(GLint) * some.first));
            glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices.count), GL_UNSIGNED_INT,
                                    gl::offset(sizeof(GLuint) * indices.first), static_cast<GLsizei>(some.count));
            ++stats.draws;
            stats.triangles += std::uint64_t{indices.count} / 3 * some.count;
        });
    }
}

/// Null if not even the plain one compiles.
const gl::Program* MeshRenderer::choose_program(const Batch& batch, ShaderFeatures features, RenderStats& stats) {
    for (const std::shared_ptr<const Shader>& shader : {batch.resources().shader, {}}) {
        const Result<gl::Program>& program = programs_.find(features, shader);
        if (program) return &*program;
        // The first line names the first fault, and is the same in each variant.
        const std::string_view log = program.error().message;
        const std::string problem = concat({"the shader '", shader ? batch.look().shader : "of Shoal",
                                            "' does not compile: ", log.substr(0, log.find('\n'))});
        if (std::ranges::count(stats.problems, problem) == 0) stats.problems.push_back(problem);
    }
    return nullptr;
}

void MeshRenderer::bind_texture(const Batch& batch, const Material& material, Blend blend,
                                 const gl::Program& program) {
    const auto& [geometry, own, shader] = batch.resources();
    if (!own && !material.texture) return;
    const Texture& texture = own ? *own : geometry->source->model.textures[material.texture.value_or(0)];
    int coarsest_level = 1000;
    if (const std::optional<SpriteSheet>& sheet = geometry->source->sheet) {
        program.set("u_sheet", vec4(sheet->columns, sheet->rows, 0.5F / vec2(texture.width, texture.height)));
        // In coarser ones than that with four texels to a cell, the cells would run into each other.
        const auto cell = static_cast<unsigned>(std::min(texture.width / sheet->columns, texture.height / sheet->rows));
        if (sheet->columns * sheet->rows > 1) coarsest_level = std::max(static_cast<int>(std::bit_width(cell)) - 3, 0);
    }
    uploads_.bind(own ? std::shared_ptr<const void>(own) : geometry, texture, material, blend != Blend::automatic,
                  coarsest_level);
}

}  // namespace shoal::detail
