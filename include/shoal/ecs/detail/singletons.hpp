#pragma once

#include <shoal/ecs/detail/type_map.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// Owns at most one value of each type. Each type keeps one address, also if its value is removed and set again.
class Singletons {
public:
    struct Entry {
        const TypeInfo* type;
        void* value;
    };

    Singletons() = default;
    Singletons(const Singletons&) = delete;
    Singletons& operator=(const Singletons&) = delete;
    /// Ends them from the newest to the oldest.
    ~Singletons();

    void* find(const TypeInfo& type) const {
        const Slot* slot = values_.find(type);
        return slot ? slot->value : nullptr;
    }

    /// The same, and it notes the reading `now` of the world's clock. Any thread may call this.
    void* find_to_write(const TypeInfo& type, std::uint64_t now) const {
        const Slot* slot = values_.find(type);
        if (slot) std::atomic_ref(slot->written).store(now, std::memory_order_relaxed);
        return slot ? slot->value : nullptr;
    }

    /// When a singleton that exists was last handed out for writing.
    std::uint64_t written(const TypeInfo& type) const { return values_.find(type)->written; }

    [[noreturn]] static void fail_missing(const TypeInfo& type);

    /// The memory for a type's value. Construct one there, and then `adopt` it.
    void* home_of(const TypeInfo& type);
    void adopt(const TypeInfo& type);
    /// Moves from `value`, in place of any value that the type has.
    void set(const TypeInfo& type, void* value);
    bool remove(const TypeInfo& type);

    /// From the oldest to the newest.
    std::span<const Entry> entries() const { return entries_; }

private:
    struct Slot {
        void* value = nullptr;
        mutable std::uint64_t written = 0;
    };

    TypeMap<Slot> values_;
    std::vector<Entry> entries_;
    std::vector<Entry> homes_;
};

}  // namespace shoal::detail
