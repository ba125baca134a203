#pragma once

#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

/// The support face of a core, which is the part that faces some direction: a point, a segment or a polygon.
struct SupportFace {
    /// The corners of the largest face, and one more for each side of another that it is clipped against.
    static constexpr std::size_t max_corners = 2 * ConvexHull::max_vertices;

    std::array<vec3, max_corners> corners;
    std::size_t count = 0;

    void add(vec3 corner) {
        if (count < max_corners) corners[count++] = corner;
    }
};

/// Which flat face of a shape faces a direction.
struct Facing {
    /// The face's outward unit normal, and its cosine with the direction. Both are 0 if no flat face does.
    vec3 normal{0};
    float squareness = 0;
    /// For a box, the axis of the face, and for a hull, its index.
    int index = 0;

    static Facing of(const WorldShape& shape, vec3 direction);
};

/// Fills an empty face with the part of a convex shape that faces a direction. The polygon of a hull or a cylinder runs
/// anticlockwise about its normal.
void find_support_face(const WorldShape& shape, vec3 direction, const Facing& facing, SupportFace& face);

}  // namespace shoal::detail
