#pragma once

#include <shoal/render/pass.hpp>
#include <shoal/visual/particles.hpp>

#include <map>

#include "render/gl/shader_features.hpp"
#include "render/meshes/gpu_asset_cache.hpp"

namespace shoal::detail {

/// Draws particles. Only births are uploaded, and the vertex shader works out where each particle has got to.
class ParticleRenderer {
public:
    /// Uploads what is new in the pools, once a frame.
    void upload(const Particles& particles, RenderStats& stats);
    /// Whether any particle would fade against the scene's depths.
    static bool wants_depths(const Particles& particles);
    /// Draws those that mix, and then those that add. With the feature `soft`, u_depths must be bound.
    void draw(const RenderFrame& frame, const Particles& particles, ShaderFeatures scene, GpuAssetCache& assets);

private:
    /// The GPU's copy of a pool's ring.
    struct Ring {
        gl::DataTexture texture{4};
        std::uint64_t revision = 0;
        std::uint64_t end = 0;
    };

    const gl::Program* use_program(const RenderFrame& frame, ShaderFeatures features);
    void bind_quads();
    void draw_quads(const gl::Program& program, const ParticlePool& pool, RenderStats& stats) const;

    std::map<std::weak_ptr<const ParticlePool>, Ring, std::owner_less<>> rings_;
    std::map<std::uint64_t, Result<gl::Program>> programs_;
    gl::VertexArray array_;
    std::optional<gl::Buffer> indices_;
};

}  // namespace shoal::detail
