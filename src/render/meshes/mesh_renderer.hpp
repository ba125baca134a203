#pragma once

#include <shoal/render/stats.hpp>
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

    /// Draws the parts of an item that belong to a pass, and counts them in `stats`. Of the features in `scene`, only
    /// `shadowed` and `fogged` are read.
    void draw(const DrawItem& item, Pass pass, ShaderFeatures scene, RenderStats& stats);

    /// Frees the GPU's copies of assets that are gone.
    void end_frame() { assets_.end_frame(); }

private:
    /// The variant with the item's own shader, or without it if that does not compile, or null if neither does.
    const gl::Program* choose_program(const DrawItem& item, ShaderFeatures features, RenderStats& stats);
    void bind_texture(const DrawItem& item, const Material& material, Blend blend, const gl::Program& program);

    ShaderVariants programs_;
    GpuAssetCache assets_;
};

}  // namespace shoal::detail
