#pragma once

#include "physics/broad_phase/hilbert_order.hpp"
#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

/// The key that orders colliders and joints: by SortKey, and after those that have one, by entity index.
inline std::uint64_t key_of(Entity entity, const SortKey* key) {
    return std::uint64_t{key ? key->value : UINT32_MAX} << 32 | entity.index;
}

/// The part of a key that two worlds with different ids share: the SortKey, or all of it for an entity that has none.
inline std::uint64_t rank_of(std::uint64_t key) { return key >> 32 == UINT32_MAX ? key : key >> 32; }

/// A collider placed in world space, as the broad phase, the narrow phase and searches see it.
struct alignas(64) Proxy {
    WorldShape shape;
    /// The key by which the collider's contacts and events are sorted: see `key_of`.
    std::uint64_t key;
    Entity entity;
    /// The body at the top of the collider's hierarchy, or if there is none, its own entity. Colliders with the same
    /// owner do not meet each other. A collider whose owner is another entity is a *part* of that compound body.
    Entity owner;
    float friction;
    float restitution;
    float rolling_resistance;
    std::uint32_t layers;
    std::uint32_t mask;
    bool trigger;
    bool events;
    bool swept;
    /// Only for a ProxyTree: 0, or how many proxies had been removed from the tree once this one was.
    mutable std::uint32_t removal;

    /// Places a collider whose sizes are valid. The result is empty if its frame is not.
    static std::optional<Proxy> of(Entity entity, const Collider& collider, const SortKey* key, const WorldFrame& frame,
                                   const PreparedShape* prepared, bool planar);

    bool is_part() const { return owner != entity; }
    bool wants_events() const { return events || trigger; }

    /// The bounds of the collider, padded for rounding.
    Bounds bounds() const { return shape.bounds().padded(1e-6F * (1 + max_component(abs_of(shape.center)))); }
    /// An entry for a Bvh with this collider's filter.
    BvhEntry entry(const Bounds& box) const { return {box, layers, mask}; }
    /// The entry in which the collider can hold a body. That of a trigger has no layer.
    BvhEntry solid_entry() const { return {bounds(), trigger ? 0 : layers, mask}; }

    /// A hash of all that decides how the collider holds a body. It is the same in a world with other ids.
    std::uint64_t digest() const;
    /// The `digest`, and for a terrain, that of the pieces that another collider may touch.
    std::uint64_t digest_near(const Proxy& other) const;
    /// Whether nothing could tell two proxies apart.
    bool is_same_as(const Proxy& other) const;
};

}  // namespace shoal::detail
