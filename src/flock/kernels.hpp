#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/spatial/neighbor_grid.hpp>
#include <shoal/transform/components.hpp>

#include "flock/influences.hpp"

namespace shoal::detail {

/// One school, as the neighbour kernel sees it.
struct SortedBoids {
    Entity school;
    const NeighborGrid& grid;
    /// Each axis of the velocities by slot, padded as the grid's own arrays are.
    std::array<const float*, 3> velocity;
    /// The result: separation, alignment and cohesion together, by the boid's index in the school.
    vec3* steering;
};

/// Works out the steering of the boids in slots [begin, end), and returns how many neighbours they have in all.
std::uint64_t steer(SimdTarget simd, const FlockSettings& settings, const SortedBoids& school, std::size_t begin,
                    std::size_t end);

/// Adds to the steering of the boids in slots [begin, end).
void add_influences(SimdTarget simd, std::span<const Influence> influences, const SortedBoids& boids, std::size_t begin,
                    std::size_t end);

/// Adds each boid's steering, and the push of the walls.
void add_forces(SimdTarget simd, const FlockSettings& settings, const Confines& walls, const vec3* steering,
                const Position* positions, std::span<Acceleration> accelerations);

/// One chunk of boids.
struct Movers {
    std::span<Position> positions;
    Velocity* velocities;
    Acceleration* accelerations;
    Rotation* rotations;
};

/// `confines` may be null.
void move(SimdTarget simd, const FlockSettings& settings, const Confines* confines, float dt, const Movers& boids);

}  // namespace shoal::detail
