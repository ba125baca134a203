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

/// The patch of two solids with this gap, as far as they are within `margin` of each other. It has a point at least.
Manifold manifold_of(const Solid& a, const Solid& b, const Gap& gap, float margin);

/// The same for a triangle of a mesh, as `b`. It pushes sideways only at a ridge, and has no point where that leaves
/// the touch to a neighbour.
Manifold manifold_on_mesh(const Solid& a, const Solid& triangle, const Gap& gap, float margin, const Solid& mesh,
                          std::uint32_t number);

}  // namespace shoal::detail
