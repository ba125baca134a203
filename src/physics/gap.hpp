#pragma once

#include <optional>

#include "physics/solid.hpp"

namespace shoal::detail {

/// The signed distance between two shapes, with its direction and a witness point.
struct Gap {
    /// The separation of the surfaces along the normal. Where they overlap, minus the penetration depth.
    float distance;
    /// The unit normal, from the first shape towards the second.
    vec3 normal;
    /// The witness point on the second shape's surface.
    vec3 point;

    /// The result with the two shapes swapped.
    Gap reversed() const { return {distance, -normal, point - normal * distance}; }
};

/// The signed distance between a convex shape and another, or a plane, in either order. It comes from closed forms and
/// the separating axis test (SAT); these few kinds of shape need no GJK or EPA.
///
/// The result is exact, except that for two boxes or triangles that do not touch it is a lower bound. Once the shapes
/// are known to be over `max_distance` apart, the search may stop with a lower bound too.
Gap gap_between(const Solid& a, const Solid& b, float enough = endless);

/// When two moving shapes first touch, and their distance result at that time.
struct Impact {
    float time;
    Gap gap;
};

/// Finds the time of impact (TOI) of `a`, which moves at `velocity` without turning until the time `until`, with `b`.
/// It takes the shapes that `shape_distance` does.
std::optional<Impact> first_impact(const Solid& a, vec3 velocity, float until, const Solid& b);

}  // namespace shoal::detail
