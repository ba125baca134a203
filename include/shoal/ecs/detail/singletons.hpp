#pragma once

#include <shoal/ecs/detail/type_map.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// A world's singletons (resources): at most one value of each type. Each type keeps one address, also if its value is
/// removed and set again.
class Singletons {
public:
    struct Entry {
        const TypeInfo* type;
        void* value;
    };

    Singletons() = default;
    Singletons(const Singletons&) = delete;
    Singletons& operator=(const Singletons&) = delete;
    /// Destroys the singletons from the newest to the oldest.
    ~Singletons();

    void* find(const TypeInfo& type) const {
        const Slot* slot = values_.find(type);
        return slot ? slot->value : nullptr;
    }

    /// Like `find`, and records `now` as the singleton's change version. Any thread may call this.
    void* find_to_write(const TypeInfo& type, std::uint64_t now) const {
        const Slot* slot = values_.find(type);
        if (slot) std::atomic_ref(slot->written).store(now, std::memory_order_relaxed);
        return slot ? slot->value : nullptr;
    }

    /// The change version at which an existing singleton was last handed out for writing.
    std::uint64_t written(const TypeInfo& type) const { return values_.find(type)->written; }

    [[noreturn]] static void fail_missing(const TypeInfo& type);

    /// The memory for a type's singleton, allocated on first use. Construct a value there, and then call
    /// `mark_constructed`.
    void* memory_for(const TypeInfo& type);
    void mark_constructed(const TypeInfo& type);
    /// Adds the singleton of `type`, or replaces its value, by moving from `value`.
    void set(const TypeInfo& type, void* value);
    bool remove(const TypeInfo& type);

    /// The singletons that exist, from the oldest to the newest.
    std::span<const Entry> entries() const { return entries_; }

private:
    struct Slot {
        void* value = nullptr;
        mutable std::uint64_t written = 0;
    };

    TypeMap<Slot> values_;
    std::vector<Entry> entries_;
    std::vector<Entry> allocations_;
};

}  // namespace shoal::detail
