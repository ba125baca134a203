#include "flock/kernels.hpp"

// The push of the walls, and the boids' movement. Highway compiles the rest of this file once for each instruction set.
// One boid goes in each lane, and lanes never mix, so the width cannot change a result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flock/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

#include "flock/heading-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// A vec3's x, y and z over and over, to line up with an array of vec3 that is treated as a plain run of floats.
class RepeatedVec3 {
public:
    explicit RepeatedVec3(vec3 value) {
        for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i] = value[static_cast<int>(i % 3)];
    }

    template <class D>
    HWY_INLINE hn::Vec<D> at(D d, std::size_t i) const {
        return hn::LoadU(d, parts_.data() + i % 3);
    }

private:
    std::array<float, max_lanes + 2> parts_;
};

void add_forces(const FlockSettings& shared_settings, const Confines& box, const vec3* steering,
                const Position* positions, std::span<Acceleration> accelerations) {
    const RepeatedVec3 low(box.low);
    const RepeatedVec3 high(box.high);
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
        const auto walls = hn::Sub(push(hn::Sub(coordinate, low.at(d, i))), push(hn::Sub(high.at(d, i), coordinate)));
        hn::StoreU(hn::Add(hn::LoadU(d, out + i), hn::Add(hn::LoadU(d, steer + i), walls)), d, out + i);
    });
}

/// Stores the rotations that look along unit vectors with +y up: a pitch, then a yaw. A half angle's cosine and sine
/// are in the ratio (1 + cos) : sin, or equally sin : (1 - cos), so no trigonometry is needed.
template <class D>
HWY_INLINE void store_facing(D d, hn::Vec<D> x, hn::Vec<D> y, hn::Vec<D> z, Rotation* rotations) {
    const auto level_squared = hn::Add(hn::Mul(x, x), hn::Mul(z, z));
    const auto level = hn::Sqrt(level_squared);
    const auto vertical = hn::Lt(level_squared, hn::Set(d, 1e-12F));
    const auto backward = hn::Lt(z, hn::Zero(d));
    const auto large = hn::Add(level, hn::Abs(z));
    const auto yaw_cos = hn::IfThenElse(vertical, hn::Set(d, 1), hn::IfThenElse(backward, x, large));
    const auto yaw_sin = hn::IfThenZeroElse(vertical, hn::IfThenElse(backward, large, x));
    const auto pitch_cos = hn::Add(hn::Set(d, 1), level);
    const auto pitch_sin = hn::Neg(y);

    const auto length = hn::Sqrt(hn::Mul(hn::Add(hn::Mul(yaw_cos, yaw_cos), hn::Mul(yaw_sin, yaw_sin)),
                                         hn::Add(hn::Mul(pitch_cos, pitch_cos), hn::Mul(pitch_sin, pitch_sin))));
    const auto inverse = hn::Div(hn::Set(d, 1), length);
    const auto c = hn::Mul(yaw_cos, inverse);
    const auto s = hn::Mul(yaw_sin, inverse);
    hn::StoreInterleaved4(hn::Mul(c, pitch_sin), hn::Mul(s, pitch_cos), hn::Mul(s, y), hn::Mul(c, pitch_cos), d,
                          reinterpret_cast<float*>(rotations));
}

/// Clamps positions, given as a run of `count` floats, to a box.
void confine(const Confines& box, float* coordinates, std::size_t count) {
    const RepeatedVec3 lows(box.low);
    const RepeatedVec3 highs(box.high);
    for_each_vector(count, [&](auto d, std::size_t i) HWY_ATTR {
        const auto value = hn::LoadU(d, coordinates + i);
        const auto low = lows.at(d, i);
        const auto high = highs.at(d, i);
        hn::StoreU(hn::IfThenElse(hn::Lt(value, low), low, hn::IfThenElse(hn::Gt(value, high), high, value)), d,
                   coordinates + i);
    });
}

void move(const FlockSettings& settings, const Confines* confines, float dt, const BoidColumns& shared_boids) {
    const BoidColumns boids = shared_boids;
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
        // This loop has the most arithmetic to hide the wait behind, so it fetches ahead for the others too.
        prefetch_rows(&boids.positions[i]);
        prefetch_rows(boids.velocities + i);
        prefetch_rows(boids.accelerations + i);
        prefetch_rows(boids.rotations + i);
        hn::Vec<decltype(d)> vx, vy, vz;
        hn::LoadInterleaved3(d, velocities + 3 * i, vx, vy, vz);
        auto x = vx, y = vy, z = vz;
        const auto speed = to_heading(d, x, y, z);
        const auto slow = hn::Lt(speed, hn::Set(d, min_speed));
        const auto outside = hn::Or(slow, hn::Gt(speed, hn::Set(d, max_speed)));
        const auto limit = hn::IfThenElse(slow, hn::Set(d, min_speed), hn::Set(d, max_speed));
        hn::StoreInterleaved3(hn::IfThenElse(outside, hn::Mul(x, limit), vx),
                              hn::IfThenElse(outside, hn::Mul(y, limit), vy),
                              hn::IfThenElse(outside, hn::Mul(z, limit), vz), d, velocities + 3 * i);
        store_facing(d, x, y, z, boids.rotations + i);
    });
    for_each_vector(3 * count, [&](auto d, std::size_t i) HWY_ATTR { advance(d, positions + i, velocities + i); });
    if (confines) confine(*confines, positions, 3 * count);
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(add_forces);
HWY_EXPORT(move);

void add_forces(SimdTarget simd, const FlockSettings& settings, const Confines& walls, const vec3* steering,
                const Position* positions, std::span<Acceleration> accelerations) {
    SHOAL_SIMD_DISPATCH(simd, add_forces)(settings, walls, steering, positions, accelerations);
}

void move(SimdTarget simd, const FlockSettings& settings, const Confines* confines, float dt,
          const BoidColumns& boids) {
    SHOAL_SIMD_DISPATCH(simd, move)(settings, confines, dt, boids);
}

}  // namespace shoal::detail
#endif
