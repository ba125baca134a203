#pragma once

#include <shoal/visual/gpu_device.hpp>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// The GpuDevice of OpenGL: it gives a DrawList its buffers.
class GlDevice final : public GpuDevice {
public:
    GlDevice();

    std::unique_ptr<GpuBuffer> create_buffer() override;
    std::size_t max_instances() const override { return max_instances_; }

    // These two take only buffers that a GlDevice has created.

    static GLuint id_of(const GpuBuffer& buffer);
    /// Binds a buffer as a buffer texture. One buffer must always be given the same `format`.
    static void bind_as_texture(const GpuBuffer& buffer, gl::Unit unit, GLenum format);

private:
    std::size_t max_instances_;
};

}  // namespace shoal::detail
