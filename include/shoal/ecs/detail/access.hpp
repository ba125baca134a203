#pragma once

#include <shoal/core/check.hpp>
#include <shoal/ecs/detail/storage.hpp>

#include <string>
#include <vector>

namespace shoal::detail {

/// A read or a write of one component or singleton.
struct Use {
    const TypeInfo* type = nullptr;
    bool write = false;
    bool singleton = false;
};

/// Whether there is anything to read or write. A plain tag has neither a value nor a bit.
constexpr bool holds_data(const TypeInfo& type) { return type.size > 0 || type.kind == ComponentKind::enableable; }

template <class T>
constexpr Use singleton_use() {
    return {&type_info<std::remove_const_t<T>>, !std::is_const_v<T>, true};
}

/// What a system's parameters declare.
struct Access {
    std::vector<Use> uses;
    /// From `const World&` and `World&`.
    bool reads_all = false;
    bool exclusive = false;

    bool permits(const Use& use) const;
    bool conflicts_with(const Use& use) const;
    bool conflicts_with(const Access& other) const;
};

/// Fails a check if the calling code did not declare this use, or if it races with a running system or with the
/// parallel query around it. `target` holds the entity concerned, and is null where the caller vouches for parallel
/// safety.
void verify_use(const Storage& storage, const Use& use, const Archetype* target);

inline void check_use(const Storage& storage, const Use& use, const Archetype* target) {
    if constexpr (checks_enabled) verify_use(storage, use, target);
}

}  // namespace shoal::detail
