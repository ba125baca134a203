#include "flock/school.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "flock/kernels.hpp"

namespace shoal::detail {
namespace {

/// How many boids one job steers, and how many one job copies. Steering costs about ten times what copying does.
constexpr std::size_t steer_batch = 512;
constexpr std::size_t copy_batch = 4096;

void each_chunk_of(const SchoolView& school, JobSystem& jobs, FunctionRef<void(const BoidChunk&)> visit) {
    const std::size_t batch = school.chunks.size() * copy_batch / (school.size + 1) + 1;
    jobs.parallel_for(school.chunks.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (const BoidChunk& chunk : school.chunks.subspan(begin, end - begin)) visit(chunk);
    });
}

}  // namespace

std::uint64_t SchoolSteering::steer(const SchoolView& school, std::span<const Influence> influences, SimdTarget simd,
                                    JobSystem& jobs) {
    memory_.reset();
    const std::span<vec3> positions = memory_.allocate<vec3>(school.size);
    const std::span<vec3> velocities = memory_.allocate<vec3>(school.size);
    each_chunk_of(school, jobs, [&](const BoidChunk& chunk) {
        std::memcpy(&positions[chunk.first], chunk.positions, chunk.accelerations.size_bytes());
        std::memcpy(&velocities[chunk.first], chunk.velocities, chunk.accelerations.size_bytes());
    });
    grid_.build(positions, std::max(school.settings.neighbor_distance, 1e-6F), jobs, simd);

    // The grid has its own copy of the positions now, so their array can take the result.
    const std::span<vec3> steering = positions;
    const SortedBoids sorted{school.entity, grid_, sort_velocities(velocities, jobs), steering.data()};
    std::atomic<std::uint64_t> neighbors = 0;
    jobs.parallel_for(school.size, steer_batch, [&](std::size_t begin, std::size_t end) {
        neighbors.fetch_add(detail::steer(simd, school.settings, sorted, begin, end), std::memory_order_relaxed);
        if (!influences.empty()) add_influences(simd, influences, sorted, begin, end);
    });

    each_chunk_of(school, jobs, [&](const BoidChunk& chunk) {
        add_forces(simd, school.settings, school.walls, &steering[chunk.first], chunk.positions, chunk.accelerations);
    });
    return neighbors;
}

std::array<const float*, 3> SchoolSteering::sort_velocities(std::span<const vec3> velocities, JobSystem& jobs) {
    const auto axis = [&] {
        const std::span<float> array = memory_.allocate<float>(velocities.size() + NeighborGrid::padding);
        std::ranges::fill(array.last(NeighborGrid::padding), 0.0F);
        return array.data();
    };
    float* const vx = axis();
    float* const vy = axis();
    float* const vz = axis();
    const std::uint32_t* const order = grid_.order().data();
    jobs.parallel_for(velocities.size(), copy_batch, [=](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            __builtin_prefetch(velocities.data() + order[slot + NeighborGrid::padding]);
            const vec3& velocity = velocities[order[slot]];
            vx[slot] = velocity.x;
            vy[slot] = velocity.y;
            vz[slot] = velocity.z;
        }
    });
    return {vx, vy, vz};
}

}  // namespace shoal::detail
