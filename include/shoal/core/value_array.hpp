#pragma once

#include <shoal/core/detail/pages.hpp>
#include <shoal/core/type_info.hpp>

#include <algorithm>
#include <cstring>

namespace shoal {

/// Owns values of a type that is known only at run time, side by side. It has the room that it was last given, and does
/// not grow by itself.
class ValueArray {
public:
    ValueArray() = default;
    /// Copies of `count` values.
    ValueArray(const TypeInfo& type, const void* first, std::size_t count) : ValueArray() {
        reset(type, count);
        append(first, count);
    }
    /// The one value that `construct` makes.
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

    /// Empties it, and makes room for `count` values.
    void reset(const TypeInfo& type, std::size_t count) {
        clear();
        type_ = &type;
        const std::size_t needed = std::max<std::size_t>(count * type.size, 1);
        if (memory_.size() < needed || memory_.size() > 2 * needed) memory_ = detail::Pages(needed);
    }

    /// Adds copies of `count` values.
    void append(const void* first, std::size_t count) {
        if (!type_->operations.copy) {
            if (count > 0 && type_->size > 0) std::memcpy(at(size_), first, count * type_->size);
            size_ += count;
            return;
        }
        for (std::size_t i = 0; i < count; ++i, ++size_) {
            type_->operations.copy(at(size_), static_cast<const std::byte*>(first) + i * type_->size);
        }
    }

    /// Adds a value by moving from it.
    void append_moved(void* value) {
        type_->operations.move ? type_->operations.move(at(size_), value)
                               : void(std::memcpy(at(size_), value, type_->size));
        ++size_;
    }

    /// Adds the value that `construct` makes, and returns it.
    void* emplace(void (*construct)(void*)) {
        construct(at(size_));
        return at(size_++);
    }

    ValueArray clone() const { return {*type_, at(0), size_}; }

    const TypeInfo& type() const { return *type_; }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * type_->size; }
    std::byte* at(std::size_t index) const { return memory_.data() + index * type_->size; }

private:
    void clear() {
        for (std::size_t i = 0; i < size_ && type_->operations.destroy; ++i) type_->operations.destroy(at(i));
        size_ = 0;
    }

    const TypeInfo* type_ = nullptr;
    std::size_t size_ = 0;
    detail::Pages memory_;
};

}  // namespace shoal
