#pragma once

#include <shoal/visual/gpu_device.hpp>

#include <cstring>
#include <stdexcept>
#include <vector>

namespace plain {

/// A GPU buffer in plain memory. Like a real one, it holds rubbish wherever it has not been written.
struct Buffer final : shoal::GpuBuffer {
    struct alignas(64) Line {
        std::byte bytes[64];
    };

    explicit Buffer(bool mappable) : can_map(mappable) {}

    std::byte* data() { return reinterpret_cast<std::byte*>(lines.data()); }

    void grow(std::size_t bytes) override {
        lines.resize(bytes / sizeof(Line) + 1);
        std::memset(data() + size, 0xFE, bytes - size);
        size = bytes;
    }
    void write(std::size_t offset, std::span<const std::byte> bytes) override {
        if (offset + bytes.size() > size) throw std::out_of_range("a write past the end of a buffer");
        std::memcpy(data() + offset, bytes.data(), bytes.size());
    }
    std::byte* map_discard() override {
        std::memset(data(), 0xFE, size);
        return can_map ? data() : nullptr;
    }
    void unmap() override {}

    bool can_map;
    std::vector<Line> lines;
    std::size_t size = 0;
};

struct Device final : shoal::GpuDevice {
    std::unique_ptr<shoal::GpuBuffer> create_buffer(shoal::BufferUse /*use*/) override {
        return std::make_unique<Buffer>(can_map);
    }
    std::size_t max_instances() const override { return slots; }

    bool can_map = true;
    std::size_t slots = 1'000'000;
};

template <class T>
T read(const shoal::GpuBuffer& from, std::size_t index) {
    const auto& buffer = static_cast<const Buffer&>(from);
    if ((index + 1) * sizeof(T) > buffer.size) throw std::out_of_range("a read past the end of a buffer");
    T value;
    std::memcpy(static_cast<void*>(&value), reinterpret_cast<const std::byte*>(buffer.lines.data()) + index * sizeof(T),
                sizeof(T));
    return value;
}

}  // namespace plain
