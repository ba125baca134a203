#pragma once

#include <shoal/ecs/detail/query_state.hpp>

#include <mutex>
#include <unordered_map>

#include "ecs/archetypes.hpp"

namespace shoal::detail {

/// The queries of one world, by the address of their terms. Each hears of a new archetype at once, so that iterating
/// changes nothing and any number of threads can do it.
class QueryCache {
public:
    const QueryState& find_or_make(const Storage& storage, std::span<const Term> terms) {
        const std::lock_guard lock(mutex_);
        const auto [entry, is_new] = states_.try_emplace(terms.data(), storage, terms);
        if (is_new) {
            for (Archetype* archetype : storage.archetypes().in_order()) entry->second.consider(*archetype);
            storage.archetypes().each([&state = entry->second](Archetype& archetype) {
                if (archetype.size() == 0) state.consider(archetype);
            });
        }
        return entry->second;
    }

    /// Only during a structural change, when no other thread is in the world.
    void consider(Archetype& archetype) {
        for (auto& [terms, state] : states_) state.consider(archetype);
    }

private:
    std::mutex mutex_;
    std::unordered_map<const Term*, QueryState> states_;
};

}  // namespace shoal::detail
