#pragma once

#include <shoal/core/detail/pages.hpp>

#include <cstring>
#include <span>

namespace shoal::detail {

/// A growing array of trivially copyable values. Unlike std::vector it leaves new elements uninitialised, and lies on
/// huge pages once it is large.
template <class T>
class UninitializedVector {
public:
    T* data() const { return reinterpret_cast<T*>(pages_.data()); }
    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) const { return data()[index]; }
    std::span<const T> all() const { return {data(), size_}; }

    /// Appends `count` uninitialised elements, and returns the first.
    T* extend(std::size_t count) {
        if ((size_ + count) * sizeof(T) > pages_.size()) [[unlikely]] {
            grow(size_ + count);
        }
        return data() + std::exchange(size_, size_ + count);
    }

    void reserve(std::size_t count) {
        if (count * sizeof(T) > pages_.size()) grow(count);
    }

    /// Removes the last `count` elements.
    void shorten(std::size_t count) { size_ -= count; }

private:
    [[gnu::noinline]] void grow(std::size_t count) {
        std::size_t bytes = pages_.size() == 0 ? 16 * cache_line : pages_.size();
        while (bytes < count * sizeof(T)) bytes *= 2;
        Pages larger(bytes);
        if (size_ > 0) std::memcpy(larger.data(), pages_.data(), size_ * sizeof(T));
        pages_ = std::move(larger);
    }

    Pages pages_;
    std::size_t size_ = 0;
};

}  // namespace shoal::detail
