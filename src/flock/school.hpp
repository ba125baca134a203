#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/spatial/neighbor_grid.hpp>

#include "flock/influences.hpp"

namespace shoal::detail {

/// One chunk of boids.
struct Members {
    Entity school;
    /// The index of its first boid in the school. Until the schools are formed, its own place in the query.
    std::size_t first;
    const Position* positions;
    const Velocity* velocities;
    std::span<Acceleration> accelerations;
};

/// Boids that see each other, for one tick.
struct School {
    Entity entity;
    std::span<const Members> chunks;
    std::size_t size;
    FlockSettings settings;
    Confines walls;
};

/// The memory in which one school after another is steered.
class SchoolSteering {
public:
    /// Adds all forces to the accelerations, and returns the neighbours of all boids, added up.
    std::uint64_t steer(const School& school, std::span<const Influence> influences, SimdTarget simd, JobSystem& jobs);

private:
    /// Each axis by slot, padded as the grid's own arrays are.
    std::array<const float*, 3> sort_velocities(std::span<const vec3> velocities, JobSystem& jobs);

    NeighborGrid grid_;
    Scratch memory_;
};

}  // namespace shoal::detail
