#pragma once

#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

/// The signed distance between two shapes, with its direction and a witness point.
struct DistanceResult {
    /// The separation of the surfaces along the normal. Where they overlap, minus the penetration depth.
    float distance;
    /// The unit normal, from the first shape towards the second.
    vec3 normal;
    /// The witness point on the second shape's surface.
    vec3 point;

    /// The result with the two shapes swapped.
    DistanceResult reversed() const { return {distance, -normal, point - normal * distance}; }
};

/// The signed distance between a convex shape and another, or a plane, in either order. It comes from closed forms and
/// the separating axis test (SAT), and for a cylinder or a hull from GJK and EPA.
///
/// The result is exact, except that for two boxes or triangles that do not touch it is a lower bound. Once the shapes
/// are known to be over `max_distance` apart, the search may stop with a lower bound too.
DistanceResult shape_distance(const WorldShape& a, const WorldShape& b, float max_distance = large_float);

/// Whether both shapes are boxes or triangles.
inline bool are_polytopes(const WorldShape& a, const WorldShape& b) {
    return std::min(a.kind, b.kind) >= WorldShape::Kind::box && std::max(a.kind, b.kind) <= WorldShape::Kind::triangle;
}

/// Like `shape_distance`, but for two boxes or triangles it leaves out the witness point, which costs nearly as much
/// again.
DistanceResult shape_separation(const WorldShape& a, const WorldShape& b, float max_distance = large_float);
/// The witness point of two convex shapes that the separating axis test has found along this normal.
vec3 witness_point(const WorldShape& a, const WorldShape& b, vec3 normal);

}  // namespace shoal::detail
