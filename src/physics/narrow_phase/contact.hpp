#pragma once

#include <shoal/core/detail/cow_vector.hpp>

#include <shoal/core/result.hpp>

#include <tuple>

#include "physics/narrow_phase/manifold.hpp"

namespace shoal::detail {

/// One point of a Contact's manifold.
struct ContactPoint {
    /// The point's offset from `Contact::origin`.
    vec3 arm{0};
    /// The separation of the surfaces along the normal. Negative where they penetrate.
    float distance = 0;
    /// The normal impulse of the last substep, which warm starts the next tick. Where substeps were refined, this and
    /// the other impulses are scaled to a whole one.
    float impulse = 0;
};
SHOAL_DETAIL_DESCRIBE(ContactPoint, arm, distance, impulse);

/// The persistent contact manifold between two colliders, neither of which is a trigger. The first is dynamic, and if
/// both are, it has the lower key.
struct Contact {
    std::uint64_t key_a = 0;
    std::uint64_t key_b = 0;
    /// The generations of the two entities. A new entity may have the index, and so the key, of one that has died.
    std::array<std::uint32_t, 2> generations = {};
    /// The part of the piece if one collider is concave, and otherwise 0.
    std::uint32_t part = 0;
    /// How many of `points` are in use.
    std::uint32_t count = 0;
    /// The first body's centre of mass, in world space.
    vec3 origin{0};
    /// The offset from there to the second body's, or to the center of a collider that holds still.
    vec3 apart{0};
    /// The unit normal, from the first collider towards the second.
    vec3 normal{0};
    /// The tangential friction impulse on the second collider, kept for the warm start.
    vec3 drag{0};
    /// The twist friction impulse about the normal, kept for the warm start.
    float twist = 0;
    /// How far the surfaces have shifted against each other since the manifold was made. See contact_recycling.hpp.
    float drift = large_float;
    /// For a contact with scenery, a hash of all the scenery that was near the body then. Otherwise 0.
    std::uint32_t surroundings = 0;
    std::array<ContactPoint, Manifold::max_points> points;
    /// The angular impulse of rolling resistance on the second collider, kept for the warm start.
    vec3 roll{0};

    auto keys() const { return std::pair(key_a, key_b); }
    auto order() const { return std::tuple(key_a, key_b, part); }
    /// The entities of the two colliders.
    std::array<Entity, 2> entities() const {
        return {
            {{static_cast<std::uint32_t>(key_a), generations[0]}, {static_cast<std::uint32_t>(key_b), generations[1]}}};
    }
    /// Swaps the two colliders.
    void reverse();
    std::span<const ContactPoint> used() const { return {points.data(), count}; }
    const ContactPoint& deepest() const { return *std::ranges::min_element(used(), {}, &ContactPoint::distance); }
};
SHOAL_DETAIL_DESCRIBE(Contact, key_a, key_b, generations, part, count, origin, apart, normal, drag, twist, drift,
                      surroundings, points, roll);

/// Singleton: the contacts. They are state, since their impulses warm start the solver and they tie sleeping bodies
/// into islands, so snapshots and saves keep them.
struct Contacts {
    /// The contacts of the last tick's awake bodies, sorted by keys and then by part.
    std::vector<Contact> all;
    /// The contacts of the bodies that were asleep by then, which no step visits until something concerns them.
    CowVector<Contact> sleeping;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Contacts, all, sleeping);

/// Overlapping bodies are pushed apart no faster than this, in metres a second.
inline constexpr float max_push_out_speed = 3;

/// Links a Contact to this tick's bodies, and holds what else need not outlast the tick.
struct ContactLink {
    /// The slots of the two bodies in SolverBodies.
    std::uint32_t a;
    std::uint32_t b;
    float friction;
    float restitution;
    /// The largest torque that resists rolling, for each newton of the contact's force.
    float rolling_lever;
    /// The deepest point's penetration, which is negative while the surfaces are apart.
    float depth;
    /// How fast the contact may push its surfaces apart.
    float push_out_speed;
    /// The normal impulses of all the contact's points, summed over the substeps.
    float total_impulse;
    /// A copy of `Contact::count`, so that graph colouring need not read the contact.
    std::uint8_t count;
    /// Whether either collider wants Collision events.
    bool events;
};

}  // namespace shoal::detail
