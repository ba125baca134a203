#pragma once

#include <shoal/physics/space.hpp>

#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

// Queries against one shape of any kind. Each gives a Hit without its entity, or nothing. Of a concave shape's pieces
// that tie, the one with the lowest part is taken.

/// Casts a sphere along a ray for up to `reach`. With a radius of 0 it is a raycast.
std::optional<Hit> cast_at_shape(const WorldShape& shape, const Ray& ray, float radius, float reach);

/// Casts a convex shape along a unit direction for up to `reach`.
std::optional<Hit> cast_convex_at(const WorldShape& shape, const WorldShape& probe, vec3 direction, float reach);

/// The point of a shape's surface that is closest to `point`, if it is within `reach`.
std::optional<Hit> closest_point_on(const WorldShape& shape, vec3 point, float reach);

/// Finds where the convex `probe` is deepest in `shape`. If they do not overlap, but the probe has just moved by
/// `travel`, finds where it first touched on that way (a swept test).
std::optional<Hit> overlap_or_sweep(const WorldShape& shape, const WorldShape& probe, vec3 travel = vec3(0));

}  // namespace shoal::detail
