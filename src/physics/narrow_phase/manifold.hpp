#pragma once

#include <array>

#include "physics/narrow_phase/distance.hpp"

namespace shoal::detail {

/// A contact manifold: up to four points that span the patch in which two shapes touch, or soon may.
struct Manifold {
    static constexpr std::size_t max_points = 4;

    struct Point {
        /// The point in world space, midway between the two surfaces.
        vec3 position;
        /// The separation of the surfaces along the normal. Negative where they penetrate.
        float distance;
    };

    /// The unit normal, from the first shape towards the second.
    vec3 normal;
    std::size_t count = 0;
    std::array<Point, max_points> points;
};

/// Builds the manifold of two shapes from their `shape_separation`, with the points that are within `margin` of
/// touching.
///
/// A triangle, which must be `b`, pushes sideways only at an active edge, and gives no point where that leaves the
/// contact to its neighbour. Every other pair gives at least one point.
Manifold build_manifold(const WorldShape& a, const WorldShape& b, const DistanceResult& gap, float margin);

/// The manifold of the parts of `a` that lie over a face of `b`, as seen along a given normal. It may have no points.
Manifold manifold_along(const WorldShape& a, const WorldShape& b, vec3 normal, float margin);

}  // namespace shoal::detail
