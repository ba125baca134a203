#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <algorithm>
#include <cstring>

// Moving, copying and ending component values whose types are known only at run time.
namespace shoal::detail {

/// memcpy, without the call for the sizes that most components have. The two moves of a pair may overlap.
inline void copy_bytes(void* target, const void* source, std::size_t size) {
    auto* const to = static_cast<std::byte*>(target);
    const auto* const from = static_cast<const std::byte*>(source);
    if (size >= 8 && size <= 16) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else if (size != 0) {
        std::memcpy(to, from, size);
    }
}

inline void copy_value(const TypeInfo& type, void* to, const void* from) {
    type.operations.copy ? type.operations.copy(to, from) : copy_bytes(to, from, type.size);
}

inline void move_value(const TypeInfo& type, void* to, void* from) {
    type.operations.move ? type.operations.move(to, from) : copy_bytes(to, from, type.size);
}

inline void destroy_value(const TypeInfo& type, void* value) {
    if (type.operations.destroy) type.operations.destroy(value);
}

inline void relocate(const Column& column, std::byte* to, std::byte* from) {
    column.plain ? copy_bytes(to, from, column.stride) : column.type->operations.relocate(to, from);
}

inline void relocate(const Column& column, std::byte* to, std::byte* from, std::size_t count) {
    if (column.plain) return copy_bytes(to, from, count * column.stride);
    for (std::size_t i = 0; i < count; ++i) relocate(column, to + i * column.stride, from + i * column.stride);
}

inline void destroy_values(const Column& column, std::byte* first, std::size_t count) {
    if (column.plain) return;
    for (std::size_t i = 0; i < count; ++i) column.type->operations.destroy(first + i * column.stride);
}

/// Fills an array with copies of a plain value, doubling what is there with each step.
inline void fill_plain(std::byte* array, const void* value, std::size_t size, std::size_t count) {
    copy_bytes(array, value, size);
    const std::size_t total = size * count;
    for (std::size_t done = size; done < total; done *= 2) {
        std::memcpy(array + done, array, std::min(done, total - done));
    }
}

/// Owns a copy of a value.
class ValueCopy {
public:
    ValueCopy(const TypeInfo& type, const void* value)
        : type_(type), large_(type.size > sizeof small_ ? Pages(type.size) : Pages()) {
        copy_value(type, get(), value);
    }
    ValueCopy(const ValueCopy&) = delete;
    ValueCopy& operator=(const ValueCopy&) = delete;
    ~ValueCopy() { destroy_value(type_, get()); }

    const TypeInfo& type() const { return type_; }
    void* get() { return large_.data() ? large_.data() : small_; }

private:
    alignas(cache_line) std::byte small_[2 * cache_line];
    const TypeInfo& type_;
    Pages large_;
};

}  // namespace shoal::detail
