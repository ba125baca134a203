#pragma once

#include <shoal/core/detail/pages.hpp>
#include <shoal/core/type_info.hpp>

#include <utility>

namespace shoal {

/// An array that owns values of a type that is known only at run time. It has the room that `reset` last gave it, and
/// does not grow: adding more values fails a check.
class ValueArray {
public:
    /// An array with no type, which needs a `reset` before values are added.
    ValueArray() = default;
    /// An array with copies of the `count` values at `first`.
    ValueArray(const TypeInfo& type, const void* first, std::size_t count) : ValueArray() {
        reset(type, count);
        append(first, count);
    }
    /// An array with the one value that `construct` makes, such as a `TypeRegistration::construct`.
    ValueArray(const TypeInfo& type, void (*construct)(void*)) : ValueArray() {
        reset(type, 1);
        emplace(construct);
    }
    ValueArray(ValueArray&& other) noexcept { *this = std::move(other); }
    ValueArray& operator=(ValueArray&& other) noexcept {
        std::swap(type_, other.type_);
        std::swap(size_, other.size_);
        std::swap(memory_, other.memory_);
        return *this;
    }
    ~ValueArray() { clear(); }

    /// Destroys the values, and makes room for `count` values of `type`, which may be aligned to 64 bytes at most.
    void reset(const TypeInfo& type, std::size_t count);

    /// Appends copies of the `count` values at `first`. Fails a check if they cannot be copied.
    void append(const void* first, std::size_t count);

    /// Appends a value by moving from it. Fails a check if it cannot be moved.
    void append_moved(void* value);

    /// Appends the value that `construct` makes, and returns its address.
    void* emplace(void (*construct)(void*));

    /// An array with copies of the values.
    ValueArray clone() const { return type_ ? ValueArray(*type_, at(0), size_) : ValueArray(); }

    /// The type of the values. The array must have been given one.
    const TypeInfo& type() const { return *type_; }
    /// The number of values.
    std::size_t size() const { return size_; }
    /// The size of the values, without the heap memory that they own.
    std::size_t bytes() const { return type_ ? size_ * type_->size : 0; }
    /// The address of one value. The index is not checked.
    std::byte* at(std::size_t index) const { return memory_.data() + index * type_->size; }

private:
    /// Fails a check unless the array has a type, and memory for `count` more values.
    void require_room(std::size_t count) const;

    void clear() {
        for (std::size_t i = 0; i < size_ && type_->operations.destroy; ++i) type_->operations.destroy(at(i));
        size_ = 0;
    }

    const TypeInfo* type_ = nullptr;
    std::size_t size_ = 0;
    detail::Pages memory_;
};

}  // namespace shoal
