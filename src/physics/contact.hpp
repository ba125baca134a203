#pragma once

#include <shoal/core/result.hpp>

#include "physics/box_tree.hpp"
#include "physics/manifold.hpp"

namespace shoal::detail {

struct ContactPoint {
    /// From the origin of the first collider.
    vec3 arm{0};
    float distance = 0;
    /// Of the last substep, from which the next tick starts.
    float impulse = 0;
};
SHOAL_DETAIL_DESCRIBE(ContactPoint, arm, distance, impulse);

/// A patch between two solid colliders, of which one is dynamic.
struct Contact {
    std::uint64_t key_a = 0;
    std::uint64_t key_b = 0;
    /// A newcomer may have the index, and so the key, of one that has died.
    std::array<std::uint32_t, 2> generations = {};
    /// Which triangle of a mesh.
    std::uint32_t part = 0;
    std::uint32_t count = 0;
    /// The first collider's origin, and the way from there to the second's.
    vec3 origin{0};
    vec3 apart{0};
    vec3 normal{0};
    /// The impulses of friction on the second: along the patch, and about the normal.
    vec3 drag{0};
    float twist = 0;
    std::array<ContactPoint, Manifold::max_points> points;

    auto keys() const { return std::pair(key_a, key_b); }
    std::span<const ContactPoint> used() const { return {points.data(), count}; }
    const ContactPoint& deepest() const { return *std::ranges::min_element(used(), {}, &ContactPoint::distance); }
};
SHOAL_DETAIL_DESCRIBE(Contact, key_a, key_b, generations, part, count, origin, apart, normal, drag, twist, points);

/// Singleton: the contacts of the last tick, by their keys and parts. They are state, since the solver starts from
/// their impulses, so snapshots and saves keep them.
struct Contacts {
    std::vector<Contact> all;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Contacts, all);

/// What belongs to a Contact for one tick.
struct ContactLink {
    /// The numbers of its proxies, and the slots of its bodies.
    BoxPair proxies;
    std::uint32_t a;
    std::uint32_t b;
    float friction;
    float restitution;
    /// The sum of its impulses along the normal.
    float pushed;
    std::uint8_t count;
    bool events;
};

}  // namespace shoal::detail
