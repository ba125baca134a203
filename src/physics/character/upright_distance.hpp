#pragma once

#include "physics/narrow_phase/distance.hpp"

namespace shoal::detail {

/// `shape_distance` for an upright capsule, with a fast path for boxes and triangles.
///
/// Most pieces near a character lie below it or beside it, where one point of its axis gives the distance. The distance
/// to a convex piece is convex along the axis, so a point is the nearest if no other is nearer to its own closest
/// point.
inline DistanceResult upright_distance(const WorldShape& capsule, const WorldShape& piece) {
    if (piece.kind == WorldShape::Kind::box || piece.kind == WorldShape::Kind::triangle) {
        const float bottom = capsule.center.y - capsule.half.y;
        const float top = capsule.center.y + capsule.half.y;
        vec3 on_axis(capsule.center.x, bottom, capsule.center.z);
        for (int attempt = 0; attempt < 2; ++attempt) {
            const vec3 point = piece.closest_in_core(on_axis);
            const vec3 offset = point - on_axis;
            const float span = glm::length(offset);
            if (span < 0.01F * capsule.radius) break;
            const float level = std::clamp(point.y, bottom, top);
            if (std::abs(level - on_axis.y) <= 1e-5F * span) return {span - capsule.radius, offset / span, point};
            on_axis.y = level;
        }
    }
    return shape_distance(capsule, piece);
}

}  // namespace shoal::detail
