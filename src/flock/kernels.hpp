#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/spatial/neighbor_grid.hpp>
#include <shoal/transform/components.hpp>

#include "flock/fixed_point.hpp"
#include "flock/influences.hpp"

namespace shoal::detail {

/// One school in the order of its NeighborGrid, as the steering kernels see it.
struct SortedBoids {
    Entity school;
    const NeighborGrid& grid;
    /// The x, y and z of the velocities by grid slot, padded as the grid's own arrays are.
    std::array<const float*, 3> velocity;
    /// The positions in `format`, laid out as the velocities are.
    std::array<const std::int16_t*, 3> fixed_position;
    FixedPoint format;
    /// The output: each boid's steering force, by its index in the school.
    vec3* steering;
};

/// Writes coordinates to `out` in a fixed-point format.
void quantize(SimdTarget simd, FixedPoint format, std::span<const float> coordinates, std::int16_t* out);

/// Sets the steering of the boids in grid slots [begin, end) to their separation, alignment and cohesion. Returns how
/// many neighbours they have in all.
std::uint64_t steer(SimdTarget simd, const FlockSettings& settings, const SortedBoids& school, std::size_t begin,
                    std::size_t end);

/// Adds the forces of predators, obstacles and lures to the steering of the boids in grid slots [begin, end).
void add_influences(SimdTarget simd, std::span<const Influence> influences, const SortedBoids& boids, std::size_t begin,
                    std::size_t end);

/// Adds each boid's steering, and the push of the walls, to its Acceleration.
void add_forces(SimdTarget simd, const FlockSettings& settings, const Confines& walls, const vec3* steering,
                const Position* positions, std::span<Acceleration> accelerations);

/// The component arrays of one chunk of boids that `move` updates.
struct BoidColumns {
    std::span<Position> positions;
    Velocity* velocities;
    Acceleration* accelerations;
    Rotation* rotations;
};

/// Integrates a chunk of boids over `dt`, limits their speed, turns them to face along their velocity, and clears their
/// Acceleration. Unless `confines` is null, it keeps the boids inside them.
void move(SimdTarget simd, const FlockSettings& settings, const Confines* confines, float dt, const BoidColumns& boids);

}  // namespace shoal::detail
