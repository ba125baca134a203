#include "render/meshes/mesh_renderer.hpp"

#include <shoal/ecs/world.hpp>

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

/// Whether a material is matte, and so can do without the specular lobe and its cost.
bool is_matte(const Look& look, const Material& material) {
    return material.metallic == 0 && look.metallic == 0 && material.roughness * look.roughness >= 1 &&
           material.emissive + look.emissive == vec3(0);
}

/// What keeps a model's textures, and with them the GPU's copies.
std::shared_ptr<const void> owner_of_textures(const DrawItem& item) {
    const std::shared_ptr<const void> shared = item.geometry->model->shared_textures;
    return shared ? shared : item.geometry;
}

/// Sprites and flat games are seen head on, and stay as crisp as they were drawn.
int anisotropy_of(const RenderFrame& frame, const DrawItem& item) {
    return item.geometry->sheet || frame.camera.orthographic ? 1 : frame.tier.anisotropy;
}

ShaderFeatures features_of(const DrawItem& item, const Material& material, Pass pass, ShaderFeatures scene) {
    const Blend blend = pass == Pass::opaque_texels ? Blend::cutout : effective_blend(*item.look, material);
    const SpriteSheet* const sheet = item.geometry->sheet;
    const bool casts = pass == Pass::shadows;
    const bool is_painted = !casts || blend == Blend::cutout;
    const bool lit = !casts && material.lit && item.look->lit;
    const bool skinned = is_skinned(item);
    const bool changes_winding = skinned && !casts && item.geometry->model->skin.changes_winding;
    return (casts ? ShaderFeatures()
            : lit ? scene
                  : scene.unlit())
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
        .set(ShaderFeatures::pbr, lit && !is_matte(*item.look, material));
}

void bind_instances(const DrawItem& item) {
    const auto bind = [](const GpuBuffer* buffer, gl::Unit unit) {
        if (buffer) GlDevice::bind_texture(*buffer, unit);
    };
    const InstanceBuffers& buffers = item.buffers;
    bind(buffers.matrices, gl::Unit::matrices);
    bind(item.interpolation < 1 ? buffers.previous_matrices : nullptr, gl::Unit::previous);
    bind(buffers.previous_offsets, gl::Unit::slot_offsets);
    bind(buffers.tints, gl::Unit::tints);
    bind(buffers.values, gl::Unit::values);
    bind(buffers.animation, gl::Unit::animation);
}

}  // namespace

void MeshRenderer::draw(const RenderFrame& frame, const DrawItem& item, Pass pass, ShaderFeatures scene) {
    for (const InstancedDraw& draw : pass == Pass::opaque ? item.visible : std::span<const InstancedDraw>())
        frame.stats.seen += draw.instances.count;
    draw_parts({frame, item, pass, scene, *item.buffers.indices, is_sorted(pass) ? item.back_to_front : item.visible});
}

void MeshRenderer::draw_casters(const RenderFrame& frame, const DrawItem& item, const GpuBuffer& slots,
                                std::span<const InstancedDraw> draws) {
    draw_parts({frame, item, Pass::shadows, {}, slots, draws});
}

void MeshRenderer::draw_parts(const Request& request) {
    const DrawItem& item = request.item;
    const std::vector<Model::Part>& parts = item.geometry->model->parts;
    bool is_bound = false;
    for (std::size_t part = 0; part < parts.size() && !request.draws.empty(); ++part) {
        const Material& material = parts[part].material;
        if (!belongs_to(request.pass, *item.look, material)) continue;
        if (!std::exchange(is_bound, true)) {
            if (!assets_.bind(item))
                return request.frame.report("the graphics driver has no room for the poses of " + item.look->model);
            bind_instances(item);
            GlDevice::bind_slots(request.slots);
        }
        ShaderFeatures features = features_of(item, material, request.pass, request.scene);
        if (features.has(ShaderFeatures::lit) && item.geometry->model->has_maps())
            bind_maps(request, material, features);
        const SurfaceProgram* const surface = choose_program(request, features);
        if (!surface) continue;
        surface->program.use();
        set_material(request, material, features, *surface);
        issue(request, part, features, surface->program);
    }
}

void MeshRenderer::bind_maps(const Request& request, const Material& material, ShaderFeatures& features) {
    const DrawItem& item = request.item;
    const std::array maps = material.maps();
    for (std::size_t index = 0; index < maps.size(); ++index) {
        const Material::Map& map = *maps[index];
        if (!map.image) continue;
        const Status bound =
            assets_.bind(static_cast<gl::Unit>(static_cast<std::size_t>(gl::Unit::metallic_roughness_map) + index),
                         owner_of_textures(item), item.geometry->model->all_images()[*map.image],
                         {map.wrap_u, map.wrap_v, map.smooth, false, anisotropy_of(request.frame, item)});
        if (!bound)
            request.frame.report(concat({"a map of ", item.look->model, " is left out: ", bound.error().message}));
        features.set(static_cast<ShaderFeatures::Feature>(ShaderFeatures::metallic_roughness_map + index),
                     static_cast<bool>(bound));
        features.set(ShaderFeatures::pbr, true);
    }
}

const SurfaceProgram* MeshRenderer::choose_program(const Request& request, ShaderFeatures features) {
    for (const std::shared_ptr<const Shader>& shader : {request.item.shader, {}}) {
        const Result<SurfaceProgram>& program = programs_.find(features, shader);
        if (program) return &*program;
        // The log's first line names the first error, and is the same in each variant.
        const std::string_view log = program.error().message;
        request.frame.report(concat({"the shader '", shader ? request.item.look->shader : "of Shoal",
                                     "' does not compile: ", log.substr(0, log.find('\n'))}));
    }
    return nullptr;
}

void MeshRenderer::set_material(const Request& request, const Material& material, ShaderFeatures features,
                                const SurfaceProgram& surface) {
    const DrawItem& item = request.item;
    const Look& look = *item.look;
    const Model& model = *item.geometry->model;
    const gl::Program& program = surface.program;
    program.set("u_color", material.color * look.color);
    program.set("u_cutoff", request.pass == Pass::opaque_texels ? least_opaque_alpha
                            : look.blend == Blend::cutout       ? 0.5F
                                                                : material.cutoff);
    program.set("u_shine", look.shine);
    program.set("u_interpolation", vec2(item.interpolation, item.max_interpolated_distance));
    program.set("u_vertex_count", static_cast<int>(model.mesh.vertices.size()));
    if (features.has(ShaderFeatures::skinned)) {
        program.set("u_pose_size", static_cast<int>(item.geometry->skin->texels_per_pose));
        program.set("u_first_morph", static_cast<int>(3 * model.skin.joints.size()));
    }
    if (features.has(ShaderFeatures::pbr) || item.shader) {
        program.set("u_material", vec4(std::max(material.metallic, look.metallic), material.roughness * look.roughness,
                                       material.normal_scale, material.occlusion_strength));
        program.set("u_emissive", std::array{vec4(material.emissive, 0), vec4(look.emissive, 0)});
        // Each map's coordinates are two rows, by which to multiply both sets; and then its offset.
        std::array<vec4, 12> mappings{};
        for (std::size_t first = 0; const Material::Map* map : material.maps()) {
            for (int row = 0; row < 2; ++row) {
                const vec2 factors(map->uv_transform[0][row], map->uv_transform[1][row]);
                mappings[first++] = map->uv_set == 0 ? vec4(factors, 0, 0) : vec4(0, 0, factors);
            }
            mappings[first++] = vec4(map->uv_transform[2], 0, 0);
        }
        program.set("u_mappings", mappings);
    }
    if (item.shader) {
        const World& world = request.frame.world;
        const Status set = surface.uniforms.set(look.uniforms, world.singleton<GlobalUniforms>().uniforms,
                                                world.singleton<Assets>(), assets_, anisotropy_of(request.frame, item));
        if (!set) request.frame.report(concat({"the shader '", look.shader, "': ", set.error().message}));
    }
    if (features.has(ShaderFeatures::textured)) bind_texture(request, material, program);
}

void MeshRenderer::bind_texture(const Request& request, const Material& material, const gl::Program& program) {
    const DrawItem& item = request.item;
    const Texture& texture =
        item.texture ? *item.texture : item.geometry->model->all_textures()[material.texture.value_or(0)];
    Sampling sampling{material.wrap_u, material.wrap_v, material.smooth,
                      effective_blend(*item.look, material) != Blend::automatic, anisotropy_of(request.frame, item)};
    if (const SpriteSheet* const sheet = item.geometry->sheet) {
        program.set("u_sheet", vec4(sheet->columns, sheet->rows, 0.5F / vec2(texture.width, texture.height)));
        // Stop at the mipmap with four texels to a cell. In coarser ones the cells would bleed into each other.
        const auto cell = static_cast<unsigned>(std::min(texture.width / sheet->columns, texture.height / sheet->rows));
        if (sheet->columns * sheet->rows > 1)
            sampling.coarsest_level = std::max(static_cast<int>(std::bit_width(cell)) - 3, 0);
    }
    assets_.bind(gl::Unit::texture, item.texture ? item.texture : owner_of_textures(item), texture, sampling);
}

void MeshRenderer::issue(const Request& request, std::size_t part, ShaderFeatures features,
                         const gl::Program& program) {
    const DrawGeometry& geometry = *request.item.geometry;
    const bool blends = request.pass == Pass::translucent || request.pass == Pass::additive;
    // Where windings are mixed the shader tells front from back, and a shadow map takes both.
    const bool has_one_winding = !features.has(ShaderFeatures::mixed_winding) &&
                                 !(features.has(ShaderFeatures::skinned) && geometry.model->skin.changes_winding);
    gl::PassState state{.writes_depth = !blends,
                        .blends = blends,
                        .culls_back_faces = !features.has(ShaderFeatures::two_sided) && has_one_winding,
                        .casts_shadows = request.pass == Pass::shadows};
    state.apply();
    for (const auto& [some, lod, mirrored] : request.draws) {
        const DrawRange indices = geometry.lods[lod].parts[part];
        program.set("u_inflation", geometry.lods[lod].inflation);
        const bool clockwise = mirrored && !features.has(ShaderFeatures::mixed_winding);
        if (std::exchange(state.clockwise, clockwise) != clockwise) state.apply();
        glVertexAttribIPointer(GpuAssetCache::slot_location, 1, GL_INT, 0, gl::offset(sizeof(GLint) * some.first));
        glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices.count), GL_UNSIGNED_INT,
                                gl::offset(sizeof(GLuint) * indices.first), static_cast<GLsizei>(some.count));
        ++request.frame.stats.draws;
        request.frame.stats.triangles += std::uint64_t{indices.count} / 3 * some.count;
    }
}

}  // namespace shoal::detail
