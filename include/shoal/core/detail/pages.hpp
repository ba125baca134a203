#pragma once

#include <cstddef>
#include <utility>

namespace shoal::detail {

inline constexpr std::size_t cache_line = 64;

/// Rounds `bytes` up to a multiple of `alignment`, which is a power of two.
constexpr std::size_t align_up(std::size_t bytes, std::size_t alignment = cache_line) {
    return (bytes + alignment - 1) & ~(alignment - 1);
}

/// Owns uninitialised memory that starts on a cache line. From 2 MiB up it asks for huge pages, which spare large
/// worlds most of their TLB misses.
class Pages {
public:
    static constexpr std::size_t huge = std::size_t{2} << 20;

    Pages() = default;
    explicit Pages(std::size_t bytes);
    Pages(Pages&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    Pages& operator=(Pages&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Pages();

    std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }

private:
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace shoal::detail
