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
    // One array by boid takes the positions, then the velocities, and then the result, and so stays in the cache.
    const std::span<vec3> by_boid = memory_.allocate<vec3>(school.size);
    const auto gather = [&](auto column) {
        each_chunk_of(school, jobs, [&](const BoidChunk& chunk) {
            std::memcpy(&by_boid[chunk.first], chunk.*column, chunk.accelerations.size_bytes());
        });
        return by_boid;
    };
    const float radius = std::max(school.settings.neighbor_distance, 1e-6F);
    grid_.build(gather(&BoidChunk::positions), radius, jobs, simd);
    const FixedPoint format(radius);
    const auto fixed_positions = quantize_positions(format, simd, jobs);
    const auto velocities = sort_velocities(gather(&BoidChunk::velocities), jobs);

    const std::span<vec3> steering = by_boid;
    const SortedBoids sorted{school.entity, grid_, velocities, fixed_positions, format, steering.data()};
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

template <class T>
T* SchoolSteering::allocate_by_slot() {
    const std::span<T> array = memory_.allocate<T>(grid_.size() + NeighborGrid::padding);
    std::ranges::fill(array.last(NeighborGrid::padding), T{});
    return array.data();
}

std::array<const std::int16_t*, 3> SchoolSteering::quantize_positions(FixedPoint format, SimdTarget simd,
                                                                      JobSystem& jobs) {
    auto* const x = allocate_by_slot<std::int16_t>();
    auto* const y = allocate_by_slot<std::int16_t>();
    auto* const z = allocate_by_slot<std::int16_t>();
    jobs.parallel_for(grid_.size(), 4 * copy_batch, [&](std::size_t begin, std::size_t end) {
        quantize(simd, format, grid_.x().subspan(begin, end - begin), x + begin);
        quantize(simd, format, grid_.y().subspan(begin, end - begin), y + begin);
        quantize(simd, format, grid_.z().subspan(begin, end - begin), z + begin);
    });
    return {x, y, z};
}

std::array<const float*, 3> SchoolSteering::sort_velocities(std::span<const vec3> velocities, JobSystem& jobs) {
    auto* const vx = allocate_by_slot<float>();
    auto* const vy = allocate_by_slot<float>();
    auto* const vz = allocate_by_slot<float>();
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
