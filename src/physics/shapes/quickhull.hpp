#pragma once

#include <shoal/core/result.hpp>

#include <span>
#include <vector>

#include "physics/support/geometry.hpp"

namespace shoal::detail {

/// A convex hull as triangles.
struct HullTriangles {
    struct Triangle {
        /// Indices into the points, anticlockwise as seen from outside.
        std::array<std::uint32_t, 3> corners;
        /// The outward normal, as long as twice the area.
        glm::dvec3 normal;
    };

    std::vector<Triangle> triangles;
    /// About how thick the hull is where it is thinnest.
    double thickness = 0;
};

/// Quickhull: grows a tetrahedron by the point that is furthest outside, until none is left or it has `max_vertices`.
/// The points must be finite. They are snapped to a grid of integers, on which the side of a plane is decided exactly,
/// so no arrangement of them can make the result concave.
Result<HullTriangles> quickhull(std::span<const vec3> points, std::size_t max_vertices);

}  // namespace shoal::detail
