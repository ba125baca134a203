#pragma once

#include <shoal/render/plugin.hpp>

#include "render/meshes/shader_variants.hpp"
#include "render/meshes/gpu_asset_cache.hpp"
#include "visual/batching/batch.hpp"

namespace shoal::detail {

/// Draws batches.
class MeshRenderer {
public:
    /// `cores` are the opaque texels of what mixes by its own texture, such as sprites. Drawn as solid first, they hide
    /// what is behind them whatever the order of the batches.
    enum class Pass : std::uint8_t { shadows, solid, cores, mixed, added };

    /// Draws the parts that belong to a pass, and counts that in `stats`. Of `scene`, `shadowed` and `fogged` count.
    void draw(const Batch& batch, Pass pass, ShaderFeatures scene, RenderStats& stats);

    void end_frame() { uploads_.drop_unused(); }

private:
    const gl::Program* choose_program(const Batch& batch, ShaderFeatures features, RenderStats& stats);
    void bind_texture(const Batch& batch, const Material& material, Blend blend, const gl::Program& program);

    ShaderVariants programs_;
    GpuAssetCache uploads_;
};

}  // namespace shoal::detail
