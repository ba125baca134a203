#pragma once

#include <optional>

#include "physics/narrow_phase/distance.hpp"

namespace shoal::detail {

/// When two moving shapes first touch, and their distance result at that time.
struct TimeOfImpact {
    float time;
    DistanceResult gap;
};

/// Finds the time of impact (TOI) of `a`, which moves at `velocity` without turning until the time `until`, with `b`.
/// It takes the shapes that `shape_distance` does.
std::optional<TimeOfImpact> time_of_impact(const WorldShape& a, vec3 velocity, float until, const WorldShape& b);

}  // namespace shoal::detail
