#pragma once

#include "physics/solver/solver_bodies.hpp"

namespace shoal::detail {

/// The speculative margin: surfaces this near get a contact even if they do not approach each other.
inline constexpr float contact_margin = 0.02F;

/// The broad phase: finds the pairs of colliders whose bounds may overlap in this tick, and of which at least one is
/// dynamic or wants events.
class BroadPhase {
public:
    explicit BroadPhase(const World& world) : chunks_(world, lister_of(collider_query<>(world))) {}

    /// Makes a proxy for each collider, rebuilds the trees, and finds this tick's pairs.
    void update(const SolverBodies& bodies, const StepContext& context);

    const ProxyList& proxies() const { return proxies_; }
    /// The slot in SolverBodies of a proxy's body, or 0 if it has none.
    std::uint32_t slot_of(std::size_t id) const { return slots_[id]; }
    /// The overlapping pairs of proxy ids, in the order of the proxies' keys.
    std::span<const IdPair> pairs() const { return pairs_; }
    /// How many colliders were left out for a wrong value.
    std::size_t invalid_count() const { return invalid_; }

private:
    ColliderChunks chunks_;
    ProxyList proxies_;
    UninitializedVector<std::uint32_t> slots_;
    /// By proxy id: the bounds of the colliders that are dynamic or want events. The entries of all others are empty.
    UninitializedVector<BvhEntry> dynamic_entries_;
    /// By proxy id: the bounds of the remaining colliders, kinematic ones too, which are never paired with each other.
    UninitializedVector<BvhEntry> static_entries_;
    Bvh dynamic_tree_;
    /// Kept from tick to tick until one of `static_entries_` changes.
    Bvh static_tree_;
    ParallelCollector<IdPair> collector_;
    UninitializedVector<IdPair> spare_;
    std::span<IdPair> pairs_;
    std::atomic<std::size_t> invalid_ = 0;
};

inline bool wants_events(const Collider& collider) { return collider.events || collider.trigger; }

}  // namespace shoal::detail
