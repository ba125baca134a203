#pragma once

#include <shoal/core/result.hpp>

#include "physics/broad_phase/bvh.hpp"
#include "physics/narrow_phase/manifold.hpp"

namespace shoal::detail {

/// One point of a Contact's manifold.
struct ContactPoint {
    /// The point's offset from the origin of the first collider.
    vec3 arm{0};
    /// The separation of the surfaces along the normal. Negative where they penetrate.
    float distance = 0;
    /// The normal impulse of the last substep, which warm starts the next tick.
    float impulse = 0;
};
SHOAL_DETAIL_DESCRIBE(ContactPoint, arm, distance, impulse);

/// The persistent contact manifold between two colliders, of which at least one is dynamic and neither is a trigger.
struct Contact {
    std::uint64_t key_a = 0;
    std::uint64_t key_b = 0;
    /// The generations of the two entities. A new entity may have the index, and so the key, of one that has died.
    std::array<std::uint32_t, 2> generations = {};
    /// The index of the triangle if one collider is a mesh, and otherwise 0.
    std::uint32_t part = 0;
    /// How many of `points` are in use.
    std::uint32_t count = 0;
    /// The first collider's origin in world space.
    vec3 origin{0};
    /// The offset from the first collider's origin to the second's.
    vec3 apart{0};
    /// The unit normal, from the first collider towards the second.
    vec3 normal{0};
    /// The tangential friction impulse on the second collider, kept for the warm start.
    vec3 drag{0};
    /// The twist friction impulse about the normal, kept for the warm start.
    float twist = 0;
    std::array<ContactPoint, Manifold::max_points> points;

    auto keys() const { return std::pair(key_a, key_b); }
    std::span<const ContactPoint> used() const { return {points.data(), count}; }
    const ContactPoint& deepest() const { return *std::ranges::min_element(used(), {}, &ContactPoint::distance); }
};
SHOAL_DETAIL_DESCRIBE(Contact, key_a, key_b, generations, part, count, origin, apart, normal, drag, twist, points);

/// Singleton: the contact cache, which holds the last tick's contacts, sorted by keys and then by part. It is state,
/// since its impulses warm start the solver, so snapshots and saves keep it.
struct Contacts {
    std::vector<Contact> all;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Contacts, all);

/// Links a Contact to this tick's proxies and bodies, and holds what else need not outlast the tick.
struct ContactLink {
    /// The ids of the two colliders' proxies.
    IdPair proxies;
    /// The slots of the two bodies in SolverBodies.
    std::uint32_t a;
    std::uint32_t b;
    float friction;
    float restitution;
    /// The normal impulses of all the contact's points, summed over the substeps.
    float total_impulse;
    /// A copy of `Contact::count`, so that graph colouring need not read the contact.
    std::uint8_t count;
    /// Whether either collider wants Collision events.
    bool events;
};

}  // namespace shoal::detail
