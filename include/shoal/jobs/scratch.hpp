#pragma once

#include <shoal/core/detail/pages.hpp>

#include <atomic>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace shoal {

/// A linear (bump) allocator, or frame arena. Its memory is handed out by moving a pointer, and taken back all at once.
/// After the largest frame so far it stops calling the heap.
class Scratch {
public:
    Scratch() = default;
    /// Takes over the memory of `other`, whose allocations stay valid at their addresses.
    Scratch(Scratch&& other) noexcept { *this = std::move(other); }
    Scratch& operator=(Scratch&& other) noexcept;

    /// `count` uninitialised values, valid until `reset`. The array starts on a 64-byte boundary and is padded to one.
    /// Any number of threads may call this at once.
    template <class T>
    std::span<T> allocate(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= detail::cache_line,
                      "Scratch memory runs no constructor or destructor, and aligns to 64 bytes at most");
        return {static_cast<T*>(allocate_bytes(count, sizeof(T))), count};
    }

    /// Ends every allocation. No other thread may be using the scratch or its memory.
    void reset();

private:
    void* allocate_bytes(std::size_t count, std::size_t size);

    detail::Pages block_;
    /// Bytes asked for since the reset, including those that did not fit in the block.
    std::atomic<std::size_t> used_{0};
    std::atomic<bool> overflow_lock_{false};
    std::vector<detail::Pages> overflow_;
};

}  // namespace shoal
