#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <algorithm>
#include <cstring>

// Moving, copying and destroying component values whose types are known only at run time.
namespace shoal::detail {

/// Copies `size` bytes, which is from `piece` to twice `piece`, in two fixed-size moves that may overlap.
template <std::size_t piece>
void copy_ends(std::byte* to, const std::byte* from, std::size_t size) {
    std::byte first[piece];
    std::byte last[piece];
    std::memcpy(first, from, piece);
    std::memcpy(last, from + size - piece, piece);
    std::memcpy(to, first, piece);
    std::memcpy(to + size - piece, last, piece);
}

/// An inlined memcpy for one value. It makes no call, so a loop over columns keeps its registers.
[[gnu::always_inline]] inline void copy_bytes(void* target, const void* source, std::size_t size) {
    auto* to = static_cast<std::byte*>(target);
    const auto* from = static_cast<const std::byte*>(source);
    if (size >= 8 && size <= 16) return copy_ends<8>(to, from, size);
    if (size >= 4 && size < 8) return copy_ends<4>(to, from, size);
    if (size >= 2 && size < 4) return copy_ends<2>(to, from, size);
    if (size == 1) *to = *from;
    if (size <= 1) return;
    for (std::size_t done = 0; done + 16 < size; done += 16) std::memcpy(to + done, from + done, 16);
    std::memcpy(to + size - 16, from + size - 16, 16);
}

inline void copy_value(const TypeInfo& type, void* to, const void* from) {
    type.operations.copy ? type.operations.copy(to, from) : copy_bytes(to, from, type.size);
}

inline void move_value(const TypeInfo& type, void* to, void* from) {
    type.operations.move ? type.operations.move(to, from) : copy_bytes(to, from, type.size);
}

inline void move_values(const TypeInfo& type, void* to, std::byte* from, std::size_t count) {
    if (!type.operations.move) return void(std::memcpy(to, from, count * type.size));
    for (std::size_t at = 0; at < count * type.size; at += type.size)
        type.operations.move(static_cast<std::byte*>(to) + at, from + at);
}

inline void destroy_value(const TypeInfo& type, void* value) {
    if (type.operations.destroy) type.operations.destroy(value);
}

/// Moves a value to `to`, and destroys it at `from`.
inline void relocate_value(const TypeInfo& type, void* to, void* from) {
    type.operations.relocate ? type.operations.relocate(to, from) : copy_bytes(to, from, type.size);
}

/// Moves one value of a column to `to`, and destroys it at `from`. With `trivial`, the caller promises that the column
/// is trivial.
template <bool trivial = false>
[[gnu::always_inline]] inline void relocate(const Column& column, std::byte* to, std::byte* from) {
    trivial || column.trivial ? copy_bytes(to, from, column.stride) : column.type->operations.relocate(to, from);
}

inline void relocate(const Column& column, std::byte* to, std::byte* from, std::size_t count) {
    if (column.trivial) return void(std::memcpy(to, from, count * column.stride));
    for (std::size_t i = 0; i < count; ++i) relocate(column, to + i * column.stride, from + i * column.stride);
}

inline void destroy_values(const Column& column, std::byte* first, std::size_t count) {
    if (column.trivial) return;
    for (std::size_t i = 0; i < count; ++i) column.type->operations.destroy(first + i * column.stride);
}

/// Fills an array with copies of a trivially copyable value, doubling the filled part with each step.
inline void fill_trivial(std::byte* array, const void* value, std::size_t size, std::size_t count) {
    copy_bytes(array, value, size);
    const std::size_t total = size * count;
    for (std::size_t done = size; done < total; done *= 2) {
        std::memcpy(array + done, array, std::min(done, total - done));
    }
}

/// Owns a temporary copy of one value whose type is known only at run time. A small value needs no allocation.
class ValueCopy {
public:
    /// Selects the constructor that moves from its value.
    struct ByMoving {};

    ValueCopy(const TypeInfo& type, const void* value) : type_(type), large_(pages_for(type)) {
        copy_value(type, get(), value);
    }
    ValueCopy(const TypeInfo& type, void* value, ByMoving /*tag*/) : type_(type), large_(pages_for(type)) {
        move_value(type, get(), value);
    }
    ValueCopy(const ValueCopy&) = delete;
    ValueCopy& operator=(const ValueCopy&) = delete;
    ~ValueCopy() { destroy_value(type_, get()); }

    const TypeInfo& type() const { return type_; }
    void* get() { return large_.data() ? large_.data() : small_; }

private:
    static Pages pages_for(const TypeInfo& type) { return type.size > sizeof small_ ? Pages(type.size) : Pages(); }

    alignas(cache_line) std::byte small_[2 * cache_line];
    const TypeInfo& type_;
    Pages large_;
};

}  // namespace shoal::detail
