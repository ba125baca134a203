#pragma once

#include <shoal/core/check.hpp>
#include <shoal/ecs/detail/storage.hpp>

#include <string>
#include <vector>

namespace shoal::detail {

/// A read or a write of one component or singleton.
struct DataAccess {
    const TypeInfo* type = nullptr;
    bool write = false;
    bool singleton = false;
};

/// Whether a type has data that systems could race on. A tag that is not enableable has neither a value nor an enable
/// bit.
constexpr bool holds_data(const TypeInfo& type) { return type.size > 0 || type.kind == ComponentKind::enableable; }

template <class T>
constexpr DataAccess singleton_use() {
    return {&type_info<std::remove_const_t<T>>, !std::is_const_v<T>, true};
}

/// The reads and writes that a system's parameters declare.
struct Access {
    std::vector<DataAccess> uses;
    /// Set by a `const World&` parameter.
    bool reads_all = false;
    /// Set by a `World&` parameter.
    bool exclusive = false;

    bool permits(const DataAccess& use) const;
    bool conflicts_with(const DataAccess& use) const;
    bool conflicts_with(const Access& other) const;
};

/// Fails a check if the calling system did not declare `use`, or if `use` races with a running system or with the
/// enclosing parallel query. `target` is the archetype of the entity that is accessed, or null where the caller vouches
/// for parallel safety.
void verify_use(const Storage& storage, const DataAccess& use, const Archetype* target);

/// Calls `verify_use` in builds with checks on, and compiles to nothing in others.
inline void check_use(const Storage& storage, const DataAccess& use, const Archetype* target) {
    if constexpr (checks_enabled) verify_use(storage, use, target);
}

}  // namespace shoal::detail
