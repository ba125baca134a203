#pragma once

#include "physics/narrow_phase/minkowski.hpp"

namespace shoal::detail {

/// `shape_distance` for any two convex shapes, of which one has a core with a volume. The Gilbert-Johnson-Keerthi
/// algorithm (GJK) gives the distance of the cores, and where they overlap, EPA gives the depth.
DistanceResult gjk_distance(const WorldShape& a, const WorldShape& b, float max_distance);

/// The expanding polytope algorithm (EPA): probes a Minkowski difference until it has found the point of its surface
/// that is closest to the origin. The simplex holds the origin, or nearly. Returns the witness point on the second
/// core.
vec3 expand_polytope(MinkowskiDifference& difference, Simplex simplex);

}  // namespace shoal::detail
