#include "render/gl/device.hpp"

namespace shoal::detail {
namespace {

struct GlBuffer final : GpuBuffer {
    void grow(std::size_t bytes) override {
        gl::Buffer larger;
        glBindBuffer(GL_COPY_WRITE_BUFFER, larger);
        glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
        if (size > 0) {
            glBindBuffer(GL_COPY_READ_BUFFER, buffer);
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
        }
        buffer = std::move(larger);
        size = static_cast<GLsizeiptr>(bytes);
        attached = false;
    }

    void write(std::size_t offset, std::span<const std::byte> bytes) override {
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                        bytes.data());
    }

    std::byte* map_discard() override {
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        void* const memory =
            glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        // Only OpenGL 4.2 promises that a mapping is aligned to 64 bytes.
        if (reinterpret_cast<std::uintptr_t>(memory) % 64 == 0) return static_cast<std::byte*>(memory);
        unmap();
        return nullptr;
    }

    void unmap() override {
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    }

    gl::Buffer buffer;
    GLsizeiptr size = 0;
    gl::Texture texture;
    mutable bool attached = false;
};

}  // namespace

GlDevice::GlDevice() {
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    max_instances_ = static_cast<std::size_t>(texels) / 3;  // A matrix takes three texels.
}

std::unique_ptr<GpuBuffer> GlDevice::create_buffer() { return std::make_unique<GlBuffer>(); }

GLuint GlDevice::id_of(const GpuBuffer& buffer) { return static_cast<const GlBuffer&>(buffer).buffer; }

void GlDevice::bind_as_texture(const GpuBuffer& buffer, gl::Unit unit, GLenum format) {
    const auto& own = static_cast<const GlBuffer&>(buffer);
    gl::bind(unit, GL_TEXTURE_BUFFER, own.texture);
    if (!std::exchange(own.attached, true)) glTexBuffer(GL_TEXTURE_BUFFER, format, own.buffer);
}

}  // namespace shoal::detail
