#pragma once

#include <shoal/ecs/detail/query_state.hpp>

#include <array>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include "ecs/storage/archetype_graph.hpp"

namespace shoal::detail {

/// The cached queries of one world, keyed by the address of their terms. Each is told of a new archetype at once, so
/// that iterating changes nothing and any number of threads can iterate.
class QueryCache {
public:
    const QueryState& find_or_make(const Storage& storage, std::span<const Term> terms) {
        const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(terms.data());
        std::atomic<const QueryState*>& recent = recent_[mix_bits(key) % recent_.size()];
        if (const QueryState* const known = recent.load(std::memory_order_acquire); known && known->is_for(terms))
            return *known;

        const std::lock_guard lock(mutex_);
        const auto [entry, is_new] = states_.try_emplace(terms.data(), storage, terms);
        if (is_new) {
            for (Archetype* archetype : storage.archetypes().occupied()) entry->second.consider(*archetype);
            storage.archetypes().each([&state = entry->second](Archetype& archetype) {
                if (archetype.size() == 0) state.consider(archetype);
            });
        }
        recent.store(&entry->second, std::memory_order_release);
        return entry->second;
    }

    /// The terms of a query that was made at run time, and the types that they point to.
    struct OwnedTerms {
        std::vector<const TypeInfo*> types;
        std::vector<Term> terms;
    };

    /// Interns the terms of a run-time query, which gives them a lasting address as those of a typed query have. `make`
    /// is called only if `key` is new.
    std::span<const Term> own(const std::string& key, FunctionRef<void(OwnedTerms&)> make) {
        const std::lock_guard lock(mutex_);
        auto entry = owned_.find(key);
        if (entry == owned_.end()) {
            OwnedTerms made;
            made.terms.reserve(1);  // Even an empty list needs an address of its own.
            make(made);
            entry = owned_.emplace(key, std::move(made)).first;
        }
        return entry->second.terms;
    }

    /// Offers a new archetype to every cached query. It takes no lock, since during a structural change no other thread
    /// is in the world.
    void consider(Archetype& archetype) {
        for (auto& [terms, state] : states_) state.consider(archetype);
    }

private:
    /// A direct-mapped cache in front of `states_`, which spares `World::query` the lock.
    std::array<std::atomic<const QueryState*>, 32> recent_{};
    std::mutex mutex_;
    std::unordered_map<std::string, OwnedTerms> owned_;
    std::unordered_map<const Term*, QueryState> states_;
};

}  // namespace shoal::detail
