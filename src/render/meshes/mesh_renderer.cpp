#include "render/meshes/mesh_renderer.hpp"

#include <algorithm>
#include <bit>

#include "render/gl/device.hpp"

namespace shoal::detail {
namespace {

using Pass = MeshRenderer::Pass;

constexpr float least_opaque_alpha = 0.995F;

bool is_sorted(Pass pass) { return pass == Pass::opaque_texels || pass == Pass::translucent; }

bool belongs_to(Pass pass, const Look& look, const Material& material) {
    const Blend blend = effective_blend(look, material);
    if (pass == Pass::opaque_texels) {
        return blend == Blend::mix && look.blend == Blend::automatic && material.texture &&
               look.color.a * material.color.a >= least_opaque_alpha;
    }
    return pass == Pass::translucent ? blend == Blend::mix
           : pass == Pass::additive  ? blend == Blend::add
                                     : writes_depth(blend);
}

std::span<const InstancedDraw> draws_of(const DrawItem& item, Pass pass) {
    return is_sorted(pass) ? item.back_to_front : pass == Pass::shadows ? item.shadow_casters : item.visible;
}

ShaderFeatures features_of(const DrawItem& item, const Material& material, Pass pass, ShaderFeatures scene) {
    const Blend blend = pass == Pass::opaque_texels ? Blend::cutout : effective_blend(*item.look, material);
    const SpriteSheet* const sheet = item.geometry->sheet;
    const bool casts = pass == Pass::shadows;
    const bool is_painted = !casts || blend == Blend::cutout;
    const bool lit = !casts && material.lit && item.look->lit;
    const bool skinned = is_skinned(item);
    const bool changes_winding = skinned && !casts && item.geometry->model->skin.changes_winding;
    return ShaderFeatures()
        .set(ShaderFeatures::shadow_pass, casts)
        .set(ShaderFeatures::interpolates, item.interpolation < 1)
        .set(ShaderFeatures::tinted, item.buffers.tints != nullptr)
        .set(ShaderFeatures::has_values, item.buffers.values != nullptr)
        .set(ShaderFeatures::animated, item.buffers.animation != nullptr)
        .set(ShaderFeatures::skinned, skinned)
        .set(ShaderFeatures::skin_lists, skinned && item.geometry->skin->has_lists)
        .set(ShaderFeatures::sprite, sheet != nullptr)
        .set(ShaderFeatures::billboard, sheet && sheet->faces_camera)
        .set(ShaderFeatures::textured, is_painted && (material.texture || item.texture))
        .set(ShaderFeatures::two_sided, material.two_sided)
        .set(ShaderFeatures::mixed_winding, changes_winding || (is_sorted(pass) && item.has_mirrored))
        .set(ShaderFeatures::cutout, blend == Blend::cutout)
        .set(ShaderFeatures::alpha_blended, blend == Blend::mix)
        .set(ShaderFeatures::additive, blend == Blend::add)
        .set(ShaderFeatures::lit, lit)
        .set(ShaderFeatures::shadowed, lit && scene.has(ShaderFeatures::shadowed))
        .set(ShaderFeatures::fogged, !casts && scene.has(ShaderFeatures::fogged));
}

void bind_instances(const InstanceBuffers& buffers) {
    const auto bind = [](const GpuBuffer* buffer, gl::Unit unit, GLenum format) {
        if (buffer) GlDevice::bind_as_texture(*buffer, unit, format);
    };
    bind(buffers.matrices, gl::Unit::matrices, GL_RGBA32F);
    bind(buffers.previous_matrices, gl::Unit::previous, GL_RGBA32F);
    bind(buffers.previous_offsets, gl::Unit::slot_offsets, GL_R32I);
    bind(buffers.tints, gl::Unit::tints, GL_RGBA8);
    bind(buffers.values, gl::Unit::values, GL_RGBA32F);
    bind(buffers.animation, gl::Unit::animation, GL_RGBA32UI);
    glBindBuffer(GL_ARRAY_BUFFER, GlDevice::id_of(*buffers.indices));
}

}  // namespace

void MeshRenderer::draw(const DrawItem& item, Pass pass, ShaderFeatures scene, RenderStats& stats) {
    std::uint64_t instances = 0;
    for (const InstancedDraw& draw : draws_of(item, pass)) instances += draw.instances.count;
    if (pass == Pass::shadows) stats.casting += instances;
    if (pass == Pass::opaque) stats.seen += instances;
    if (instances == 0) return;

    const Look& look = *item.look;
    const DrawGeometry& geometry = *item.geometry;
    const Model& model = *geometry.model;
    bool is_bound = false;
    for (std::size_t part = 0; part < model.parts.size(); ++part) {
        const Material& material = model.parts[part].material;
        const Blend blend = effective_blend(look, material);
        if (!belongs_to(pass, look, material)) continue;
        const ShaderFeatures features = features_of(item, material, pass, scene);
        const gl::Program* const program = choose_program(item, features, stats);
        if (!program) continue;
        if (!std::exchange(is_bound, true)) {
            assets_.bind(item);
            bind_instances(item.buffers);
        }

        program->use();
        program->set("u_color", material.color * look.color);
        program->set("u_cutoff", pass == Pass::opaque_texels   ? least_opaque_alpha
                                 : look.blend == Blend::cutout ? 0.5F
                                                               : material.cutoff);
        program->set("u_shine", look.shine);
        program->set("u_interpolation", vec2(item.interpolation, item.max_interpolated_distance));
        program->set("u_vertex_count", static_cast<int>(model.mesh.vertices.size()));
        if (features.has(ShaderFeatures::skinned)) {
            program->set("u_pose_size", static_cast<int>(geometry.skin->texels_per_pose));
            program->set("u_first_morph", static_cast<int>(3 * model.skin.joints.size()));
        }
        bind_texture(item, material, blend, *program);
        const bool blends = pass == Pass::translucent || pass == Pass::additive;
        // Where windings are mixed the shader tells front from back, and the shadow map takes both.
        const bool has_one_winding = !features.has(ShaderFeatures::mixed_winding) &&
                                     !(features.has(ShaderFeatures::skinned) && model.skin.changes_winding);
        gl::PassState state{.writes_depth = !blends,
                            .blends = blends,
                            .culls_back_faces = !material.two_sided && has_one_winding,
                            .casts_shadows = pass == Pass::shadows};
        state.apply();
        for (const auto& [some, lod, mirrored] : draws_of(item, pass)) {
            const DrawRange indices = geometry.lods[lod].parts[part];
            program->set("u_inflation", geometry.lods[lod].inflation);
            const bool clockwise = mirrored && !features.has(ShaderFeatures::mixed_winding);
            if (std::exchange(state.clockwise, clockwise) != clockwise) state.apply();
            glVertexAttribIPointer(GpuAssetCache::slot_location, 1, GL_INT, 0, gl::offset(sizeof(GLint) * some.first));
            glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices.count), GL_UNSIGNED_INT,
                                    gl::offset(sizeof(GLuint) * indices.first), static_cast<GLsizei>(some.count));
            ++stats.draws;
            stats.triangles += std::uint64_t{indices.count} / 3 * some.count;
        }
    }
}

const gl::Program* MeshRenderer::choose_program(const DrawItem& item, ShaderFeatures features, RenderStats& stats) {
    for (const std::shared_ptr<const Shader>& shader : {item.shader, {}}) {
        const Result<gl::Program>& program = programs_.find(features, shader);
        if (program) return &*program;
        // The log's first line names the first error, and is the same in each variant.
        const std::string_view log = program.error().message;
        const std::string problem = concat({"the shader '", shader ? item.look->shader : "of Shoal",
                                            "' does not compile: ", log.substr(0, log.find('\n'))});
        if (std::ranges::count(stats.problems, problem) == 0) stats.problems.push_back(problem);
    }
    return nullptr;
}

void MeshRenderer::bind_texture(const DrawItem& item, const Material& material, Blend blend,
                                const gl::Program& program) {
    const std::shared_ptr<const DrawGeometry>& geometry = item.geometry;
    const std::shared_ptr<const Texture>& own = item.texture;
    if (!own && !material.texture) return;
    const Texture& texture = own ? *own : geometry->model->all_textures()[material.texture.value_or(0)];
    int coarsest_level = 1000;
    if (const SpriteSheet* const sheet = geometry->sheet) {
        program.set("u_sheet", vec4(sheet->columns, sheet->rows, 0.5F / vec2(texture.width, texture.height)));
        // Stop at the mipmap with four texels to a cell. In coarser ones the cells would bleed into each other.
        const auto cell = static_cast<unsigned>(std::min(texture.width / sheet->columns, texture.height / sheet->rows));
        if (sheet->columns * sheet->rows > 1) coarsest_level = std::max(static_cast<int>(std::bit_width(cell)) - 3, 0);
    }
    std::shared_ptr<const void> owner = geometry->model->shared_textures;
    if (own || !owner) owner = own ? std::shared_ptr<const void>(own) : geometry;
    assets_.bind(owner, texture, material, blend != Blend::automatic, coarsest_level);
}

}  // namespace shoal::detail
