#pragma once

#include <array>

#include "physics/gap.hpp"

namespace shoal::detail {

/// The patch in which two solids touch, or soon may.
struct Manifold {
    static constexpr std::size_t max_points = 4;

    struct Point {
        /// Midway between the surfaces.
        vec3 position;
        float distance;
    };

    /// From the first solid towards the second.
    vec3 normal;
    std::size_t count = 0;
    std::array<Point, max_points> points;
};

/// The patch of two solids with this gap, as far as they are within `margin` of each other. A triangle, as `b`, pushes
/// sideways only at a ridge, and gives no point where that leaves the touch to its neighbour. All else gives one at
/// least.
Manifold manifold_of(const Solid& a, const Solid& b, const Gap& gap, float margin);

}  // namespace shoal::detail
