#include <shoal/core/value_array.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>
#include <cstring>

namespace shoal {

void ValueArray::reset(const TypeInfo& type, std::size_t count) {
    SHOAL_REQUIRE(type.alignment <= detail::cache_line, "a ValueArray cannot hold ", type.name,
                  ", which is aligned to over 64 bytes");
    SHOAL_REQUIRE(type.size == 0 || count <= PTRDIFF_MAX / type.size, "no ValueArray can hold ", count, " values of ",
                  type.name);
    clear();
    const std::size_t needed = std::max<std::size_t>(count * type.size, 1);
    if (memory_.size() < needed || memory_.size() > 2 * needed) memory_ = detail::Pages(needed);
    type_ = &type;
}

void ValueArray::require_room(std::size_t count) const {
    SHOAL_REQUIRE(type_, "a ValueArray has no type until it is reset()");
    SHOAL_REQUIRE(type_->size == 0 || count <= (memory_.size() - bytes()) / type_->size, "a ValueArray of ",
                  type_->name, " has no room for ", count, " more: reset() it to a larger count first");
}

void ValueArray::append(const void* first, std::size_t count) {
    require_room(count);
    if (count == 0) return;
    SHOAL_REQUIRE(first || type_->size == 0, "a ValueArray cannot copy ", type_->name, " from a null address");
    if (!type_->operations.copy) {
        SHOAL_REQUIRE(!type_->operations.destroy, "values of ", type_->name, " cannot be copied");
        if (type_->size > 0) std::memcpy(at(size_), first, count * type_->size);
        size_ += count;
        return;
    }
    for (std::size_t i = 0; i < count; ++i, ++size_) {
        type_->operations.copy(at(size_), static_cast<const std::byte*>(first) + i * type_->size);
    }
}

void ValueArray::append_moved(void* value) {
    require_room(1);
    SHOAL_REQUIRE(type_->operations.movable(), "values of ", type_->name, " cannot be moved");
    if (!type_->operations.move) return append(value, 1);
    SHOAL_REQUIRE(value, "a ValueArray cannot move ", type_->name, " from a null address");
    type_->operations.move(at(size_), value);
    ++size_;
}

void* ValueArray::emplace(void (*construct)(void*)) {
    require_room(1);
    SHOAL_REQUIRE(construct, type_->name, " has no default value");
    construct(at(size_));
    return at(size_++);
}

}  // namespace shoal
