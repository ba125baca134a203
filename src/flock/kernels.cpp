#include "flock/kernels.hpp"

#include <shoal/math/trig.hpp>

// The boids' steering (separation, alignment, cohesion and walls) and movement. Highway compiles the rest of this file
// once for each instruction set. One boid goes in each lane, and lanes never mix, so the width cannot change a result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flock/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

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

using V = hn::Vec<Floats>;

/// The candidates that some boid of a group can see, each with its squared distance in the lanes that see it and zero
/// in the others.
struct VisibleCandidates {
    static constexpr std::size_t capacity = 128;

    HWY_ALIGN float squared[capacity * max_lanes];
    std::uint32_t slots[capacity];
    std::size_t count;
};

/// Sums over the neighbours of each lane's boid. Separation and cohesion both act along the offset to a neighbour, so
/// they share `pull`.
struct Sums {
    HWY_ALIGN float pull[3][max_lanes];
    HWY_ALIGN float velocity[3][max_lanes];
    HWY_ALIGN float count[max_lanes];
};

/// Computes separation, alignment and cohesion for one NeighborGrid group after another. About half of the candidates
/// are seen by no lane, so a cheap first pass drops them, and only the rest pay for a square root and a division. Two
/// short loops also overlap better than one long one.
class NeighborSteering {
public:
    NeighborSteering(const FlockSettings& settings, const SortedBoids& school)
        : settings_(settings),
          school_(school),
          position_{school.grid.x().data(), school.grid.y().data(), school.grid.z().data()},
          // The cosine goes by way of the sine, so that 90 degrees gives exactly 0.
          cosine_(math::sin(math::radians(90 - settings.neighbor_fov))) {}

    void visit(const NeighborGrid::Group& group) {
        const std::uint32_t* const indices = school_.grid.order().data() + group.first;
        if (group.begins) {
            for (auto& sum : sums_.pull) hn::Store(hn::Zero(d), d, sum);
            for (auto& sum : sums_.velocity) hn::Store(hn::Zero(d), d, sum);
            hn::Store(hn::Zero(d), d, sums_.count);
            const std::size_t front = group.candidates.empty() ? group.first : group.candidates.back();
            for (const float* axis : school_.velocity) prefetch_lines<2>(axis + front);
            for (std::size_t lane = 0; lane < group.size; ++lane)
                __builtin_prefetch(school_.steering + indices[lane], 1);
        }
        for (std::span rest = group.candidates; !rest.empty();) {
            const std::size_t count = std::min(rest.size(), VisibleCandidates::capacity);
            cosine_ == 0 ? find_visible<true>(group, rest.first(count)) : find_visible<false>(group, rest.first(count));
            accumulate(group.first, rest.data());
            rest = rest.subspan(count);
        }
        if (group.ends) finish(group, indices);
    }

    std::uint64_t neighbors() const { return neighbors_; }

private:
    /// The first pass: lists the candidates within the distance and field of view of any lane. `right_angle` picks a
    /// cheaper test for a field of view of 90 degrees.
    template <bool right_angle>
    HWY_INLINE void find_visible(const NeighborGrid::Group& group, std::span<const std::uint32_t> candidates) {
        const auto [xs, ys, zs] = position_;
        const V x = hn::LoadU(d, xs + group.first);
        const V y = hn::LoadU(d, ys + group.first);
        const V z = hn::LoadU(d, zs + group.first);
        V ahead_x = hn::LoadU(d, school_.velocity[0] + group.first);
        V ahead_y = hn::LoadU(d, school_.velocity[1] + group.first);
        V ahead_z = hn::LoadU(d, school_.velocity[2] + group.first);
        to_heading(d, ahead_x, ahead_y, ahead_z);
        const V reach = hn::IfThenElseZero(hn::FirstN(d, group.size),
                                           hn::Set(d, settings_.neighbor_distance * settings_.neighbor_distance));
        const V limit = hn::Set(d, -cosine_ * std::abs(cosine_));

        std::size_t count = 0;
        for (std::uint32_t i = 0; i < candidates.size(); ++i) {
            const std::size_t other = candidates[i];
            const V dx = hn::Sub(x, hn::Set(d, xs[other]));
            const V dy = hn::Sub(y, hn::Set(d, ys[other]));
            const V dz = hn::Sub(z, hn::Set(d, zs[other]));
            const V squared = dot(dx, dy, dz, dx, dy, dz);
            const auto near = hn::Lt(squared, reach);
            const V behind = hn::IfThenElseZero(near, dot(dx, dy, dz, ahead_x, ahead_y, ahead_z));
            // Both sides of "-behind > cosine * distance" are squared with their signs kept, which needs no root.
            const auto seen = right_angle
                                  ? hn::Lt(behind, hn::Zero(d))
                                  : hn::And(near, hn::Lt(hn::Mul(behind, hn::Abs(behind)), hn::Mul(limit, squared)));
            hn::Store(hn::IfThenElseZero(seen, squared), d, visible_.squared + i * max_lanes);
            visible_.slots[count] = i;
            count += hn::AllFalse(d, seen) ? 0 : 1;
        }
        visible_.count = count;
    }

    /// The second pass: adds the visible candidates to the sums of the lanes that see them.
    HWY_INLINE void accumulate(std::size_t first, const std::uint32_t* candidates) {
        const auto [xs, ys, zs] = position_;
        const auto [vxs, vys, vzs] = school_.velocity;
        const V x = hn::LoadU(d, xs + first);
        const V y = hn::LoadU(d, ys + first);
        const V z = hn::LoadU(d, zs + first);
        const V cohesion = hn::Set(d, settings_.cohesion_weight);
        const V separation = hn::Set(d, settings_.separation_weight);

        V pull_x = hn::Load(d, sums_.pull[0]), pull_y = hn::Load(d, sums_.pull[1]), pull_z = hn::Load(d, sums_.pull[2]);
        V vx = hn::Load(d, sums_.velocity[0]), vy = hn::Load(d, sums_.velocity[1]), vz = hn::Load(d, sums_.velocity[2]);
        V count = hn::Load(d, sums_.count);
        for (const std::size_t i : std::span(visible_.slots, visible_.count)) {
            const std::size_t other = candidates[i];
            const V squared = hn::Load(d, visible_.squared + i * max_lanes);
            const auto seen = hn::Gt(squared, hn::Zero(d));
            const V weight = hn::Sub(hn::Div(separation, hn::Sqrt(squared)), cohesion);
            const auto add = [&](V& sum, V term) HWY_ATTR { sum = hn::Add(sum, hn::IfThenElseZero(seen, term)); };
            add(pull_x, hn::Mul(hn::Sub(x, hn::Set(d, xs[other])), weight));
            add(pull_y, hn::Mul(hn::Sub(y, hn::Set(d, ys[other])), weight));
            add(pull_z, hn::Mul(hn::Sub(z, hn::Set(d, zs[other])), weight));
            add(vx, hn::Set(d, vxs[other]));
            add(vy, hn::Set(d, vys[other]));
            add(vz, hn::Set(d, vzs[other]));
            add(count, hn::Set(d, 1));
        }
        hn::Store(pull_x, d, sums_.pull[0]), hn::Store(pull_y, d, sums_.pull[1]), hn::Store(pull_z, d, sums_.pull[2]);
        hn::Store(vx, d, sums_.velocity[0]), hn::Store(vy, d, sums_.velocity[1]), hn::Store(vz, d, sums_.velocity[2]);
        hn::Store(count, d, sums_.count);
    }

    /// Turns a group's sums into steering forces, and stores them by the boids' `indices`.
    HWY_INLINE void finish(const NeighborGrid::Group& group, const std::uint32_t* indices) {
        const V count = hn::Load(d, sums_.count);
        const V share = hn::Div(hn::Set(d, 1), count);
        HWY_ALIGN float force[3][max_lanes];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const V mismatch = hn::Sub(hn::Mul(hn::Load(d, sums_.velocity[axis]), share),
                                       hn::LoadU(d, school_.velocity[axis] + group.first));
            const V total = hn::Add(hn::Mul(hn::Load(d, sums_.pull[axis]), share),
                                    hn::Mul(mismatch, hn::Set(d, settings_.alignment_weight)));
            hn::Store(hn::IfThenElseZero(hn::Gt(count, hn::Zero(d)), total), d, force[axis]);
        }
        for (std::size_t lane = 0; lane < group.size; ++lane) {
            school_.steering[indices[lane]] = {force[0][lane], force[1][lane], force[2][lane]};
        }
        const hn::RebindToSigned<Floats> whole;
        neighbors_ += hn::GetLane(hn::SumOfLanes(whole, hn::ConvertTo(whole, count)));
    }

    static constexpr Floats d{};

    FlockSettings settings_;
    SortedBoids school_;
    std::array<const float*, 3> position_;
    float cosine_;
    std::uint64_t neighbors_ = 0;
    Sums sums_;
    VisibleCandidates visible_;
};

std::uint64_t steer(const FlockSettings& settings, const SortedBoids& school, std::size_t begin, std::size_t end) {
    NeighborSteering steering(settings, school);
    school.grid.each_group(begin, end, hn::Lanes(Floats()),
                           [&](const NeighborGrid::Group& group) HWY_ATTR { steering.visit(group); });
    return steering.neighbors();
}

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

HWY_EXPORT(steer);
HWY_EXPORT(add_forces);
HWY_EXPORT(move);

std::uint64_t steer(SimdTarget simd, const FlockSettings& settings, const SortedBoids& school, std::size_t begin,
                    std::size_t end) {
    return SHOAL_SIMD_DISPATCH(simd, steer)(settings, school, begin, end);
}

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
