#include <shoal/physics/vehicle.hpp>

#include <shoal/math/rotation.hpp>

#include "physics/joints/joint_validation.hpp"
#include "physics/support/range_check.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

Status check_wheel(const Wheel& wheel) {
    using detail::large_float;
    using detail::max_size;
    detail::RangeCheck check;
    check("position", wheel.position, -max_size, max_size)("radius", wheel.radius, detail::min_size, max_size);
    check("friction", wheel.friction, 0, 100);
    const WheelState& state = wheel.state;
    check("state", vec3(state.extension, state.steer_angle, state.roll_angle))("state", state.spin)("state",
                                                                                                    state.slip);
    check("state", state.load, 0, large_float);
    const detail::WheelMemory& memory = wheel.memory;
    check("memory", vec3(memory.tyre, memory.spring), -large_float, large_float);
    return check("memory", memory.bump_stop, 0, large_float).status();
}

}  // namespace

quat Wheel::rotation() const {
    return math::angle_axis(state.steer_angle, {0, 1, 0}) * math::angle_axis(state.roll_angle, {1, 0, 0});
}

Buffer<Wheel, 4> Vehicle::four_wheels(float track, float wheelbase, float y, float radius) {
    Buffer<Wheel, 4> four;
    for (const float z : {0.5F, -0.5F}) {
        for (const float x : {0.5F, -0.5F})
            four.push_back({.position = {x * track, y, z * wheelbase},
                            .radius = radius,
                            .steers = z > 0,
                            .handbrake = z < 0,
                            .friction = z > 0 ? 2.0F : 3.0F});
    }
    return four;
}

Status Vehicle::shoal_validate(const World& world, Entity owner) const {
    using detail::concat;
    using detail::max_size;
    if (!world.has<Body>(owner)) return Error{"a vehicle needs a Body"};
    if (wheels.size() > max_wheels)
        return Error{concat({"there may be up to ", max_wheels, " wheels, not ", wheels.size()})};
    for (std::size_t i = 0; i < wheels.size(); ++i) {
        if (const Status status = check_wheel(wheels[i]); !status)
            return Error{concat({"wheels[", i, "].", status.error().message})};
    }
    detail::RangeCheck check;
    check("throttle", throttle)("steer", steer)("brake", brake);
    check("acceleration", acceleration, 0, max_size)("top_speed", top_speed, detail::min_size, max_size);
    check("braking", braking, 0, max_size)("coasting", coasting, 0, max_size);
    check("max_steer", max_steer, 0, 1.5F)("cornering", cornering, 0, max_size)("steer_time", steer_time, 0, max_size);
    check("travel", travel, detail::min_size, max_size);
    check("frequency", frequency, detail::min_frequency, detail::max_frequency);
    check("damping_ratio", damping_ratio, 0, detail::max_damping_ratio)("weight_transfer", weight_transfer, 0, 1);
    return check("speed", speed)("memory", memory.steering, -1, 1).status();
}

}  // namespace shoal
