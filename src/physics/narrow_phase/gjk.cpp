#include "physics/narrow_phase/gjk.hpp"

namespace shoal::detail {

DistanceResult gjk_distance(const WorldShape& a, const WorldShape& b, float max_distance) {
    constexpr int max_probes = 40;
    MinkowskiDifference difference(a, b);
    const double tolerance = difference.tolerance();
    const double far_enough = double{max_distance} + a.radius + b.radius;

    const double apart = glm::length(difference.offset());
    Simplex simplex;
    simplex.points[simplex.count++] =
        difference.probe(apart > tolerance ? difference.offset() / apart : glm::dvec3(0, 1, 0));
    // The closest point of the simplex bounds the distance from above, and the probes do from below.
    double upper_bound = large_float;
    for (int probes = 1;; ++probes) {
        if (difference.separation() > far_enough) return difference.result(simplex.points[0].on_b);
        const glm::dvec3 closest = simplex.reduce();
        const double distance = glm::length(closest);
        if (distance <= tolerance) return difference.result(expand_polytope(difference, simplex));
        if (distance >= upper_bound || probes == max_probes) break;
        upper_bound = distance;
        const MinkowskiPoint next = difference.probe(closest / distance);
        if (upper_bound - difference.separation() <= tolerance) break;
        simplex.points[simplex.count++] = next;
    }
    // A simplex that has stalled just short of the origin has proved no gap.
    return difference.result(difference.separation() < 0 ? expand_polytope(difference, simplex) : simplex.witness());
}

}  // namespace shoal::detail
