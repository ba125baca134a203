#pragma once

#include <cstddef>
#include <memory>
#include <span>

// The graphics card, as far as batching knows it. Only the thread that draws may call these.
namespace shoal::detail {

/// A block of its memory.
class GpuBuffer {
public:
    virtual ~GpuBuffer() = default;

    /// Keeps what it holds.
    virtual void grow(std::size_t bytes) = 0;
    virtual void write(std::size_t offset, std::span<const std::byte> bytes) = 0;

    /// Forgets what it holds, and lends itself to be written by any thread, aligned to 64 bytes. It may decline, with
    /// null.
    virtual std::byte* map_discard() = 0;
    virtual void unmap() = 0;
};

class GpuDevice {
public:
    virtual std::unique_ptr<GpuBuffer> create_buffer() = 0;
    /// The most instances that one batch can have room for.
    virtual std::size_t max_instances() const = 0;

protected:
    ~GpuDevice() = default;
};

}  // namespace shoal::detail
