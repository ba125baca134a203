#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <algorithm>
#include <cstring>

// Moving, copying and ending the component values in a column.
namespace shoal::detail {

/// memcpy, without the call for the sizes that most components have. The two moves of a pair may overlap.
inline void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) {
    if (size >= 8 && size <= 16) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else {
        std::memcpy(to, from, size);
    }
}

inline void relocate(const Column& column, std::byte* to, std::byte* from) {
    column.plain ? copy_bytes(to, from, column.size) : column.type->lifetime.relocate(to, from);
}

inline void destroy_values(const Column& column, std::byte* first, std::size_t count) {
    if (column.plain) return;
    for (std::size_t i = 0; i < count; ++i) column.type->lifetime.destroy(first + i * column.size);
}

/// Fills an array with copies of a plain value, doubling what is there with each step.
inline void fill_plain(std::byte* array, const std::byte* value, std::size_t size, std::size_t count) {
    copy_bytes(array, value, size);
    const std::size_t total = size * count;
    for (std::size_t done = size; done < total; done *= 2)
        std::memcpy(array + done, array, std::min(done, total - done));
}

}  // namespace shoal::detail
