#pragma once

#include <optional>

#include "physics/solid.hpp"

namespace shoal::detail {

/// How two solids lie to each other.
struct Gap {
    /// Between their surfaces along the normal, or minus the least push that parts them.
    float distance;
    /// From the first towards the second.
    vec3 normal;
    /// On the second's surface.
    vec3 point;

    Gap reversed() const { return {distance, -normal, point - normal * distance}; }
};

/// Of a convex solid and another or a plane, in either order. It is exact, but two that both have corners and do not
/// touch may be further apart than it says. Once it knows that they are over `enough` apart, it may stop there.
Gap gap_between(const Solid& a, const Solid& b, float enough = endless);

/// When two solids first touch, and the gap then.
struct Impact {
    float time;
    Gap gap;
};

/// For the same solids, as `a` moves at `velocity` until the time `until`.
std::optional<Impact> first_impact(const Solid& a, vec3 velocity, float until, const Solid& b);

}  // namespace shoal::detail
