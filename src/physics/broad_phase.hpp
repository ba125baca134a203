#pragma once

#include "physics/bodies.hpp"

namespace shoal::detail {

/// The solver hears of surfaces that are this near, even if they do not approach.
inline constexpr float contact_margin = 0.02F;

/// Finds the pairs of colliders that may touch in this tick, and that matter: one of the two is dynamic or wants
/// events.
class BroadPhase {
public:
    explicit BroadPhase(const World& world) : chunks_(world, lister_of(collider_query<>(world))) {}

    void update(const Bodies& bodies, const Ambience& ambience);

    const ProxyList& proxies() const { return proxies_; }
    /// Of a proxy's body.
    std::uint32_t slot_of(std::size_t number) const { return slots_[number]; }
    /// In the order of their keys.
    std::span<const BoxPair> pairs() const { return pairs_; }
    std::size_t refused_count() const { return refused_; }

private:
    ColliderChunks chunks_;
    ProxyList proxies_;
    PlainVector<std::uint32_t> slots_;
    /// Each proxy has a box in one of these, and an empty entry in the other. Scenery meets no other scenery, and its
    /// tree stands until one of its boxes changes.
    PlainVector<TreeBox> actors_;
    PlainVector<TreeBox> scenery_;
    BoxTree actor_tree_;
    BoxTree scenery_tree_;
    Harvest<BoxPair> harvest_;
    PlainVector<BoxPair> spare_;
    std::span<BoxPair> pairs_;
    std::atomic<std::size_t> refused_ = 0;
};

inline bool wants_events(const Collider& collider) { return collider.events || collider.trigger; }

}  // namespace shoal::detail
