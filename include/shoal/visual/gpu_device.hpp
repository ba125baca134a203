#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace shoal {

/// How a vertex shader reads a GpuBuffer.
enum class BufferUse : std::uint8_t {
    /// In order, as an attribute of 4 bytes for each instance.
    slots,
    /// At any index, in elements of 4 or of 16 bytes.
    words,
    vectors
};

/// A buffer in GPU memory, as a rendering backend implements it. Only the thread that draws calls these.
class GpuBuffer {
public:
    virtual ~GpuBuffer() = default;

    /// Enlarges the buffer to `bytes`, and keeps its contents. A new buffer has a size of 0.
    virtual void grow(std::size_t bytes) = 0;
    /// Copies bytes into the buffer, from `offset` on.
    virtual void write(std::size_t offset, std::span<const std::byte> bytes) = 0;

    /// Orphans the buffer and maps it, aligned to 64 bytes. Any thread may write to the mapping. A backend that cannot
    /// map returns null, and then gets the same bytes through `write`.
    virtual std::byte* map_discard() = 0;
    /// Ends the mapping, if `map_discard` has returned one.
    virtual void unmap() = 0;
};

/// All that a DrawList needs of a graphics API. A rendering backend implements it, as shoal::render does with OpenGL.
class GpuDevice {
public:
    /// Creates an empty buffer.
    virtual std::unique_ptr<GpuBuffer> create_buffer(BufferUse use) = 0;
    /// The most instances that the buffers of one Look can have room for.
    virtual std::size_t max_instances() const = 0;

protected:
    ~GpuDevice() = default;
};

}  // namespace shoal
