#include <shoal/flock/flock.hpp>

#include <shoal/transform/plugin.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "flock/kernels.hpp"

namespace shoal {
namespace {

/// Boids for one job. Steering costs about ten times what copying does.
constexpr std::size_t steer_batch = 512;
constexpr std::size_t copy_batch = 4096;

class Steer {
public:
    void update(Query<Boid, const Position, const Velocity, Acceleration> boids, const FlockSettings& settings,
                FlockStats& stats, const SimdTarget& simd, JobSystem& jobs, Scratch& scratch) {
        const Status valid = settings.validate();
        SHOAL_REQUIRE(valid, valid.error().message);
        const std::size_t count = boids.count();

        const std::span<vec3> positions = scratch.allocate<vec3>(count);
        const std::span<vec3> velocities = scratch.allocate<vec3>(count);
        boids.par_each_chunk([&](Chunk chunk, std::span<const Position> p, std::span<const Velocity> v, auto) {
            std::memcpy(&positions[chunk.first], p.data(), p.size_bytes());
            std::memcpy(&velocities[chunk.first], v.data(), v.size_bytes());
        });
        grid_.build(positions, std::max(settings.neighbor_distance, 1e-6F), jobs, simd);

        // The grid has its own copy of the positions now, so their array can take the result.
        const std::span<vec3> steering = positions;
        const detail::School school = sort_velocities(velocities, steering, jobs, scratch);
        std::atomic<std::uint64_t> neighbors = 0;
        jobs.parallel_for(count, steer_batch, [&](std::size_t begin, std::size_t end) {
            neighbors.fetch_add(detail::steer(simd, settings, school, begin, end), std::memory_order_relaxed);
        });
        stats.neighbors = neighbors;

        boids.par_each_chunk([&](Chunk chunk, std::span<const Position> p, auto, std::span<Acceleration> a) {
            detail::add_forces(simd, settings, &steering[chunk.first], p.data(), a);
        });
    }

private:
    detail::School sort_velocities(std::span<const vec3> velocities, std::span<vec3> steering, JobSystem& jobs,
                                   Scratch& scratch) const {
        const auto axis = [&] {
            const std::span<float> array = scratch.allocate<float>(velocities.size() + NeighborGrid::padding);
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
        return {grid_, {vx, vy, vz}, steering.data()};
    }

    /// Rebuilt from the world every tick, so it is no part of the simulation's state.
    NeighborGrid grid_;
};

void move_boids(Query<Boid, Position, Velocity, Acceleration, Rotation> boids, const FlockSettings& settings,
                const Time& time, const SimdTarget& simd) {
    boids.par_each_chunk(
        [&](std::span<Position> p, std::span<Velocity> v, std::span<Acceleration> a, std::span<Rotation> r) {
            detail::move(simd, settings, time.dt, {p, v.data(), a.data(), r.data()});
        });
}

}  // namespace

void FlockPlugin::build(App& app) const {
    app.world().set_singleton(settings);
    app.world().set_singleton(FlockStats{});
    app.schedule().emplace<Steer>("flock.steer");
    app.add_system("flock.move", move_boids);
    app.add_plugin(TransformPlugin{});
}

}  // namespace shoal
