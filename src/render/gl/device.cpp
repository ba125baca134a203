#include "render/gl/device.hpp"

namespace shoal::detail {
namespace {

struct SlotBuffer final : GpuBuffer {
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
    }

    void write(std::size_t offset, std::span<const std::byte> bytes) override {
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                        bytes.data());
    }

    std::byte* map_discard() override { return nullptr; }
    void unmap() override {}

    gl::Buffer buffer;
    GLsizeiptr size = 0;
};

/// A mapping is of a staging buffer, from which the driver fills the texture once that is needed.
class TextureBuffer final : public GpuBuffer {
public:
    explicit TextureBuffer(int words) : texel_bytes_(words * sizeof(GLuint)), texture_(words) {}

    void grow(std::size_t bytes) override {
        transfer();
        texture_.grow(bytes / texel_bytes_);
        size_ = bytes;
        staging_.reset();
    }

    void write(std::size_t offset, std::span<const std::byte> bytes) override {
        transfer();
        texture_.write(offset / texel_bytes_, bytes.data(), bytes.size() / texel_bytes_);
    }

    std::byte* map_discard() override {
        is_staged_ = false;
        if (size_ < least_mapped_bytes || gl::is_es()) return nullptr;  // WebGL 2 cannot map.
        const bool is_new = !staging_;
        glBindBuffer(GL_COPY_WRITE_BUFFER, is_new ? staging_.emplace() : *staging_);
        const auto size = static_cast<GLsizeiptr>(size_);
        if (is_new) glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_DRAW);
        void* const memory =
            glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        // Only OpenGL 4.2 promises that a mapping is aligned to 64 bytes.
        if (reinterpret_cast<std::uintptr_t>(memory) % 64 == 0) return static_cast<std::byte*>(memory);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
        return nullptr;
    }

    void unmap() override {
        if (!staging_) return;
        glBindBuffer(GL_COPY_WRITE_BUFFER, *staging_);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
        is_staged_ = true;
    }

    void bind(gl::Unit unit) const {
        transfer();
        gl::bind(unit, GL_TEXTURE_2D, texture_);
    }

private:
    /// Under this size a few writes cost less than a mapping.
    static constexpr std::size_t least_mapped_bytes = 64 << 10;

    void transfer() const {
        if (!std::exchange(is_staged_, false) || !staging_) return;
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, *staging_);
        texture_.write(0, nullptr, size_ / texel_bytes_);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }

    std::size_t texel_bytes_;
    std::size_t size_ = 0;
    gl::DataTexture texture_;
    std::optional<gl::Buffer> staging_;
    mutable bool is_staged_ = false;
};

}  // namespace

std::unique_ptr<GpuBuffer> GlDevice::create_buffer(BufferUse use) {
    if (use == BufferUse::slots) return std::make_unique<SlotBuffer>();
    return std::make_unique<TextureBuffer>(use == BufferUse::words ? 1 : 4);
}

void GlDevice::bind_slots(const GpuBuffer& buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, static_cast<const SlotBuffer&>(buffer).buffer);
}

void GlDevice::bind_texture(const GpuBuffer& buffer, gl::Unit unit) {
    static_cast<const TextureBuffer&>(buffer).bind(unit);
}

}  // namespace shoal::detail
