#pragma once

#include <shoal/core/reflect.hpp>

#include <utility>
#include <vector>

namespace shoal::detail {

/// An open-addressing hash map from types to values. A type's hash is a compile-time constant and the table is kept
/// sparse, so a look-up is usually a mask, a load and a compare. This is why components need no registration and no
/// per-world number.
template <class Value>
class TypeMap {
public:
    const Value* find(const TypeInfo& type) const {
        for (auto i = static_cast<std::size_t>(type.hash);; ++i) {
            const Slot& slot = slots_[i & mask_];
            if (slot.type == &type) [[likely]] {
                return &slot.value;
            }
            if (!slot.type) return nullptr;
            if (*slot.type == type) return &slot.value;
        }
    }

    Value* find(const TypeInfo& type) { return const_cast<Value*>(std::as_const(*this).find(type)); }

    /// Adds an entry for `type`, which must not be in the map yet.
    Value& insert(const TypeInfo& type, Value value) {
        if (4 * ++size_ > slots_.size()) {
            std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(4 * slots_.size()));
            mask_ = slots_.size() - 1;
            for (Slot& slot : old) {
                if (slot.type) place(std::move(slot));
            }
        }
        return place({&type, std::move(value)});
    }

private:
    struct Slot {
        const TypeInfo* type = nullptr;
        Value value{};
    };

    Value& place(Slot slot) {
        auto i = static_cast<std::size_t>(slot.type->hash);
        while (slots_[i & mask_].type) ++i;
        return (slots_[i & mask_] = std::move(slot)).value;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(2);
    std::size_t mask_ = 1;
    std::size_t size_ = 0;
};

}  // namespace shoal::detail
