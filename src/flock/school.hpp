#pragma once

#include <shoal/flock/flock.hpp>
#include <shoal/spatial/neighbor_grid.hpp>

#include "flock/fixed_point.hpp"
#include "flock/influences.hpp"

namespace shoal::detail {

/// The component arrays of one chunk of boids, which all belong to one school.
struct BoidChunk {
    Entity school;
    /// The index in the school of the chunk's first boid. Until the chunks are grouped by school, the chunk's index in
    /// the query.
    std::size_t first;
    const Position* positions;
    const Velocity* velocities;
    std::span<Acceleration> accelerations;
};

/// The chunks and settings of one school, the boids that see each other, for one tick.
struct SchoolView {
    /// The entity that stands for the school, or a default handle for the boids without an InSchool.
    Entity entity;
    std::span<const BoidChunk> chunks;
    /// The number of boids.
    std::size_t size;
    FlockSettings settings;
    Confines walls;
};

/// Steers one school after another, and reuses its neighbour grid and scratch memory for each.
class SchoolSteering {
public:
    /// Adds the forces of neighbours, influences and walls to a school's accelerations. Returns the neighbour counts of
    /// all its boids, added up.
    std::uint64_t steer(const SchoolView& school, std::span<const Influence> influences, SimdTarget simd,
                        JobSystem& jobs);

private:
    /// An array by grid slot, padded as the grid's own arrays are.
    template <class T>
    T* allocate_by_slot();

    /// Converts the grid's positions to x, y and z arrays in a fixed-point format.
    std::array<const std::int16_t*, 3> quantize_positions(FixedPoint format, SimdTarget simd, JobSystem& jobs);
    /// Copies the velocities into x, y and z arrays by grid slot.
    std::array<const float*, 3> sort_velocities(std::span<const vec3> velocities, JobSystem& jobs);

    NeighborGrid grid_;
    Scratch memory_;
};

}  // namespace shoal::detail
