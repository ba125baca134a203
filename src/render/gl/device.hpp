#pragma once

#include <shoal/visual/gpu_device.hpp>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// The GpuDevice of OpenGL: it gives a DrawList its buffers. Those that are read at any index are textures, since
/// WebGL 2 has nothing else for that.
class GlDevice final : public GpuDevice {
public:
    std::unique_ptr<GpuBuffer> create_buffer(BufferUse use) override;
    std::size_t max_instances() const override { return max_instances_; }

    /// Binds a buffer of `BufferUse::slots` as the array buffer.
    static void bind_slots(const GpuBuffer& buffer);
    /// Binds any other buffer as a texture.
    static void bind_texture(const GpuBuffer& buffer, gl::Unit unit);

private:
    /// A matrix takes three texels.
    std::size_t max_instances_ = gl::DataTexture::max_size() / 3;
};

}  // namespace shoal::detail
