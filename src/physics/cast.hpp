#pragma once

#include <shoal/physics/space.hpp>

#include "physics/solid.hpp"

namespace shoal::detail {

// Searches of one solid of any kind. Each gives a Hit without its entity, or nothing. Of triangles that tie, the first
// is taken.

/// For a sphere, or with no radius, a ray.
std::optional<Hit> cast_at(const Solid& solid, const Ray& ray, float radius, float reach);

std::optional<Hit> nearest_on(const Solid& solid, vec3 point, float reach);

/// Where `probe`, which is convex, is deepest in it. If it is nowhere, but has come by `travel`, where it first touched
/// on that way.
std::optional<Hit> touch_on(const Solid& solid, const Solid& probe, vec3 travel = vec3(0));

}  // namespace shoal::detail
