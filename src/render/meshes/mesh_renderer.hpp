#pragma once

#include <shoal/render/pass.hpp>
#include <shoal/visual/draw_list.hpp>

#include "render/meshes/gpu_asset_cache.hpp"
#include "render/meshes/shader_variants.hpp"

namespace shoal::detail {

/// Issues the instanced draw calls for the meshes and sprites of a DrawList.
class MeshRenderer {
public:
    /// The mesh passes, in the order of drawing. `opaque_texels` is an alpha-tested pass for items that blend by their
    /// texture's alpha, such as sprites: it draws their fully opaque texels and writes depth, so that those occlude
    /// correctly whatever the order of the items.
    enum class Pass : std::uint8_t { shadows, opaque, opaque_texels, translucent, additive };

    explicit MeshRenderer(GpuAssetCache& assets) : assets_(assets) {}

    /// Draws the parts of an item that belong to a pass, and counts them in the frame's statistics. `scene` has the
    /// features of the whole picture.
    void draw(const RenderFrame& frame, const DrawItem& item, Pass pass, ShaderFeatures scene);
    /// Draws some of an item's instances into a shadow map. The draws' ranges are of `slots`.
    void draw_casters(const RenderFrame& frame, const DrawItem& item, const GpuBuffer& slots,
                      std::span<const InstancedDraw> draws);

private:
    /// Some instances of an item, in one pass.
    struct Request {
        const RenderFrame& frame;
        const DrawItem& item;
        Pass pass;
        ShaderFeatures scene;
        const GpuBuffer& slots;
        std::span<const InstancedDraw> draws;
    };

    void draw_parts(const Request& request);
    /// Binds the material's maps, and adds the feature of each that can be decoded.
    void bind_maps(const Request& request, const Material& material, ShaderFeatures& features);
    /// The variant with the item's own shader, or without it if that does not compile, or null if neither does.
    const SurfaceProgram* choose_program(const Request& request, ShaderFeatures features);
    void set_material(const Request& request, const Material& material, ShaderFeatures features,
                      const SurfaceProgram& surface);
    void bind_texture(const Request& request, const Material& material, const gl::Program& program);
    static void issue(const Request& request, std::size_t part, ShaderFeatures features, const gl::Program& program);

    ShaderVariants programs_;
    GpuAssetCache& assets_;
};

}  // namespace shoal::detail
