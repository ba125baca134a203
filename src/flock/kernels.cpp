#include "flock/kernels.hpp"

#include <shoal/math/trig.hpp>

// Highway compiles the rest of this file once for each instruction set. One boid goes in each lane, and lanes never
// mix, so the width cannot change a result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flock/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Scales a velocity to length 1, and returns the length it had. A boid at rest faces +z.
template <class D, class V>
HWY_INLINE V to_heading(D d, V& x, V& y, V& z) {
    const V squared = dot(x, y, z, x, y, z);
    const auto at_rest = hn::Lt(squared, hn::Set(d, 1e-30F));
    const V speed = hn::Sqrt(squared);
    const V inverse = hn::IfThenZeroElse(at_rest, hn::Div(hn::Set(d, 1), speed));
    x = hn::Mul(x, inverse);
    y = hn::Mul(y, inverse);
    z = hn::IfThenElse(at_rest, hn::Set(d, 1), hn::Mul(z, inverse));
    return hn::IfThenZeroElse(at_rest, speed);
}

std::uint64_t steer(const FlockSettings& settings, const School& school, std::size_t begin, std::size_t end) {
    const Floats d;
    const hn::RebindToSigned<Floats> count_d;
    using V = hn::Vec<Floats>;
    const float* const xs = school.grid.x().data();
    const float* const ys = school.grid.y().data();
    const float* const zs = school.grid.z().data();
    const std::uint32_t* const order = school.grid.order().data();
    // By way of the sine, so that 90 degrees gives exactly 0.
    const float min_cosine = math::sin(math::radians(90 - settings.neighbor_fov));
    std::uint64_t total = 0;

    // Sums over the neighbours so far. Separation and cohesion both act along the offset to a neighbour, so one sum
    // serves both. They are kept out here for a group whose candidates come in parts.
    V pull_x = hn::Zero(d), pull_y = pull_x, pull_z = pull_x, flow_x = pull_x, flow_y = pull_x, flow_z = pull_x;
    auto neighbors = hn::Zero(count_d);

    school.grid.each_group(begin, end, hn::Lanes(d), [&](const NeighborGrid::Group& group) HWY_ATTR {
        const V x = hn::LoadU(d, xs + group.first), y = hn::LoadU(d, ys + group.first), z = hn::LoadU(d, zs + group.first);
        const V vx = hn::LoadU(d, school.vx + group.first);
        const V vy = hn::LoadU(d, school.vy + group.first);
        const V vz = hn::LoadU(d, school.vz + group.first);
        V ahead_x = vx, ahead_y = vy, ahead_z = vz;
        to_heading(d, ahead_x, ahead_y, ahead_z);

        V px = hn::Zero(d), py = px, pz = px, fx = px, fy = px, fz = px;
        auto n = hn::Zero(count_d);
        if (!group.begins) px = pull_x, py = pull_y, pz = pull_z, fx = flow_x, fy = flow_y, fz = flow_z, n = neighbors;

        const V reach = hn::Set(d, settings.neighbor_distance * settings.neighbor_distance);
        const V cosine = hn::Set(d, min_cosine);
        const V cohesion = hn::Set(d, settings.cohesion_weight);
        const V separation = hn::Set(d, settings.separation_weight);
        for (const std::size_t other : group.candidates) {
            const V dx = hn::Sub(hn::Set(d, xs[other]), x);
            const V dy = hn::Sub(hn::Set(d, ys[other]), y);
            const V dz = hn::Sub(hn::Set(d, zs[other]), z);
            const V squared = dot(dx, dy, dz, dx, dy, dz);
            const V distance = hn::Sqrt(squared);
            const auto seen = hn::And(hn::And(hn::Lt(squared, reach), hn::Gt(squared, hn::Zero(d))),
                                      hn::Gt(dot(dx, dy, dz, ahead_x, ahead_y, ahead_z), hn::Mul(cosine, distance)));
            const V weight = hn::Sub(cohesion, hn::Div(separation, distance));
            px = hn::Add(px, hn::IfThenElseZero(seen, hn::Mul(dx, weight)));
            py = hn::Add(py, hn::IfThenElseZero(seen, hn::Mul(dy, weight)));
            pz = hn::Add(pz, hn::IfThenElseZero(seen, hn::Mul(dz, weight)));
            fx = hn::Add(fx, hn::IfThenElseZero(seen, hn::Set(d, school.vx[other])));
            fy = hn::Add(fy, hn::IfThenElseZero(seen, hn::Set(d, school.vy[other])));
            fz = hn::Add(fz, hn::IfThenElseZero(seen, hn::Set(d, school.vz[other])));
            n = hn::Sub(n, hn::VecFromMask(count_d, hn::RebindMask(count_d, seen)));
        }
        if (!group.ends) {
            pull_x = px, pull_y = py, pull_z = pz, flow_x = fx, flow_y = fy, flow_z = fz, neighbors = n;
            return;
        }

        const V count = hn::ConvertTo(d, n);
        const V share = hn::Div(hn::Set(d, 1), count);
        const auto force = [&](V pull, V flow, V own, float* out) HWY_ATTR {
            const V alignment = hn::Mul(hn::Set(d, settings.alignment_weight), hn::Sub(hn::Mul(flow, share), own));
            hn::StoreU(hn::IfThenElseZero(hn::Gt(count, hn::Zero(d)), hn::Add(hn::Mul(pull, share), alignment)), d, out);
        };
        float forces[3][max_lanes];
        std::int32_t counts[max_lanes];
        force(px, fx, vx, forces[0]);
        force(py, fy, vy, forces[1]);
        force(pz, fz, vz, forces[2]);
        hn::StoreU(n, count_d, counts);
        for (std::size_t lane = 0; lane < group.size; ++lane) {
            school.steering[order[group.first + lane]] = {forces[0][lane], forces[1][lane], forces[2][lane]};
            total += counts[lane];
        }
    });
    return total;
}

void add_forces(const FlockSettings& shared_settings, const vec3* steering, const Position* positions,
                std::span<Acceleration> accelerations) {
    // Each axis has the same two walls, so the vectors can be treated as plain runs of floats.
    const FlockSettings settings = shared_settings;  // A copy, which no store below can change.
    const auto* coordinates = reinterpret_cast<const float*>(positions);
    const auto* steer = reinterpret_cast<const float*>(steering);
    auto* out = reinterpret_cast<float*>(accelerations.data());
    for_each_vector(3 * accelerations.size(), [&](auto d, std::size_t i) HWY_ATTR {
        const auto push = [&](auto gap) HWY_ATTR {
            const auto nearest = hn::Set(d, 0.01F);
            const auto distance = hn::IfThenElse(hn::Gt(gap, nearest), gap, nearest);
            return hn::IfThenElseZero(hn::Lt(distance, hn::Set(d, settings.wall_distance)),
                                      hn::Div(hn::Set(d, settings.wall_weight * settings.wall_distance), distance));
        };
        const auto coordinate = hn::LoadU(d, coordinates + i);
        const auto half = hn::Set(d, settings.wall_scale / 2);
        const auto walls = hn::Sub(push(hn::Add(half, coordinate)), push(hn::Sub(half, coordinate)));
        hn::StoreU(hn::Add(hn::LoadU(d, out + i), hn::Add(hn::LoadU(d, steer + i), walls)), d, out + i);
    });
}

/// Stores the rotations that look along unit vectors with +y up: a pitch, then a yaw. A half angle's cosine and sine
/// are in the ratio (1 + cos) : sin, or equally sin : (1 - cos), so no trigonometry is needed.
template <class D, class V>
HWY_INLINE void store_facing(D d, V x, V y, V z, Rotation* rotations) {
    const V level_squared = hn::Add(hn::Mul(x, x), hn::Mul(z, z));
    const V level = hn::Sqrt(level_squared);
    const auto vertical = hn::Lt(level_squared, hn::Set(d, 1e-12F));
    const auto backward = hn::Lt(z, hn::Zero(d));
    const V large = hn::Add(level, hn::Abs(z));
    const V yaw_cos = hn::IfThenElse(vertical, hn::Set(d, 1), hn::IfThenElse(backward, x, large));
    const V yaw_sin = hn::IfThenZeroElse(vertical, hn::IfThenElse(backward, large, x));
    const V pitch_cos = hn::Add(hn::Set(d, 1), level);
    const V pitch_sin = hn::Neg(y);

    const V length = hn::Sqrt(hn::Mul(hn::Add(hn::Mul(yaw_cos, yaw_cos), hn::Mul(yaw_sin, yaw_sin)),
                                      hn::Add(hn::Mul(pitch_cos, pitch_cos), hn::Mul(pitch_sin, pitch_sin))));
    const V inverse = hn::Div(hn::Set(d, 1), length);
    const V c = hn::Mul(yaw_cos, inverse);
    const V s = hn::Mul(yaw_sin, inverse);
    hn::StoreInterleaved4(hn::Mul(c, pitch_sin), hn::Mul(s, pitch_cos), hn::Mul(s, y), hn::Mul(c, pitch_cos), d,
                          reinterpret_cast<float*>(rotations));
}

void move(const FlockSettings& settings, float dt, const Movers& shared_boids) {
    const Movers boids = shared_boids;
    const float min_speed = settings.min_speed;
    const float max_speed = settings.max_speed;
    auto* const positions = reinterpret_cast<float*>(boids.positions.data());
    auto* const velocities = reinterpret_cast<float*>(boids.velocities);
    auto* const accelerations = reinterpret_cast<float*>(boids.accelerations);
    const std::size_t count = boids.positions.size();
    const auto advance = [&](auto d, float* values, const float* rates) HWY_ATTR {
        hn::StoreU(hn::Add(hn::LoadU(d, values), hn::Mul(hn::LoadU(d, rates), hn::Set(d, dt))), d, values);
    };

    for_each_vector(3 * count, [&](auto d, std::size_t i) HWY_ATTR {
        advance(d, velocities + i, accelerations + i);
        hn::StoreU(hn::Zero(d), d, accelerations + i);
    });
    for_each_vector(count, [&](auto d, std::size_t i) HWY_ATTR {
        hn::Vec<decltype(d)> vx, vy, vz;
        hn::LoadInterleaved3(d, velocities + 3 * i, vx, vy, vz);
        auto x = vx, y = vy, z = vz;
        const auto speed = to_heading(d, x, y, z);
        const auto slow = hn::Lt(speed, hn::Set(d, min_speed));
        const auto outside = hn::Or(slow, hn::Gt(speed, hn::Set(d, max_speed)));
        const auto limit = hn::IfThenElse(slow, hn::Set(d, min_speed), hn::Set(d, max_speed));
        hn::StoreInterleaved3(hn::IfThenElse(outside, hn::Mul(x, limit), vx), hn::IfThenElse(outside, hn::Mul(y, limit), vy),
                              hn::IfThenElse(outside, hn::Mul(z, limit), vz), d, velocities + 3 * i);
        store_facing(d, x, y, z, boids.rotations + i);
    });
    for_each_vector(3 * count, [&](auto d, std::size_t i) HWY_ATTR { advance(d, positions + i, velocities + i); });
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(steer);
HWY_EXPORT(add_forces);
HWY_EXPORT(move);

std::uint64_t steer(SimdTarget simd, const FlockSettings& settings, const School& school, std::size_t begin,
                    std::size_t end) {
    return SHOAL_SIMD_DISPATCH(simd, steer)(settings, school, begin, end);
}

void add_forces(SimdTarget simd, const FlockSettings& settings, const vec3* steering, const Position* positions,
                std::span<Acceleration> accelerations) {
    SHOAL_SIMD_DISPATCH(simd, add_forces)(settings, steering, positions, accelerations);
}

void move(SimdTarget simd, const FlockSettings& settings, float dt, const Movers& boids) {
    SHOAL_SIMD_DISPATCH(simd, move)(settings, dt, boids);
}

}  // namespace shoal::detail
#endif
