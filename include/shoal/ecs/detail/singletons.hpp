#pragma once

#include <shoal/ecs/detail/type_map.hpp>

#include <span>
#include <vector>

namespace shoal::detail {

/// Owns at most one value of each type. A value stays at its address until it is removed.
class Singletons {
public:
    struct Entry {
        const TypeInfo* type;
        void* value;
        void (*release)(void* value);
    };

    Singletons() = default;
    Singletons(const Singletons&) = delete;
    Singletons& operator=(const Singletons&) = delete;
    /// Ends them from the newest to the oldest.
    ~Singletons();

    void* find(const TypeInfo& type) const {
        void* const* value = values_.find(type);
        return value ? *value : nullptr;
    }

    [[noreturn]] static void fail_missing(const TypeInfo& type);

    /// For a type that has no value yet.
    void adopt(const Entry& entry);
    bool remove(const TypeInfo& type);

    /// From the oldest to the newest.
    std::span<const Entry> entries() const { return entries_; }

private:
    TypeMap<void*> values_;
    std::vector<Entry> entries_;
};

}  // namespace shoal::detail
