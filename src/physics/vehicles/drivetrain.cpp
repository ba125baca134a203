#include "physics/vehicles/drivetrain.hpp"

#include <shoal/math/trig.hpp>

#include <algorithm>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// The z of the line on which the centre of a turn lies: the mean of the wheels that do not steer, or else of all.
float pivot_line_of(const Vehicle& vehicle) {
    const bool all_steer = std::ranges::all_of(vehicle.wheels, &Wheel::steers);
    float sum = 0, count = 0;
    for (const Wheel& wheel : vehicle.wheels) {
        if (wheel.steers && !all_steer) continue;
        sum += wheel.position.z;
        ++count;
    }
    return sum / std::max(count, 1.0F);
}

/// One over the radius of the turn at full lock.
float greatest_curvature(const Vehicle& vehicle, float pivot_line) {
    float wheelbase = 0;
    for (const Wheel& wheel : vehicle.wheels) {
        if (wheel.steers) wheelbase = std::max(wheelbase, std::abs(wheel.position.z - pivot_line));
    }
    if (wheelbase < min_size) return 0;
    const float at_rest = math::tan(vehicle.max_steer) / wheelbase, squared_speed = vehicle.speed * vehicle.speed;
    const bool is_too_fast = vehicle.cornering > 0 && at_rest * squared_speed > vehicle.cornering;
    return is_too_fast ? vehicle.cornering / squared_speed : at_rest;
}

/// The acceleration that the engine gives. Against the motion it does not fade.
float engine_acceleration(const Vehicle& vehicle) {
    const float throttle = std::clamp(vehicle.throttle, -1.0F, 1.0F), way = throttle < 0 ? -1.0F : 1.0F;
    const float pace = std::clamp(vehicle.speed * way / vehicle.top_speed, 0.0F, 1.0F);
    return way * vehicle.acceleration * std::max(std::abs(throttle) - pace * pace, 0.0F);
}

}  // namespace

void steer_wheels(Vehicle& vehicle, float dt, bool planar) {
    float& steering = vehicle.memory.steering;
    const float step = dt / std::max(vehicle.steer_time, dt / 2);
    steering = std::clamp(std::clamp(vehicle.steer, -1.0F, 1.0F), steering - step, steering + step);
    const float pivot_line = pivot_line_of(vehicle);
    const float leftwards = planar ? 0 : -steering * greatest_curvature(vehicle, pivot_line);
    for (Wheel& wheel : vehicle.wheels) {
        const float ahead = wheel.position.z - pivot_line;
        wheel.state.steer_angle = wheel.steers ? math::atan2(ahead * leftwards, 1 - wheel.position.x * leftwards) : 0;
    }
}

void share_forces(const Vehicle& vehicle, float mass, std::span<WheelConstraint> contacts) {
    // A wheel that has just landed has no load yet, but may be the only one.
    const auto weight_of = [&](const Wheel& wheel) { return wheel.state.ground ? wheel.state.load + mass / 1000 : 0; };
    float all = 0, driven = 0;
    for (const Wheel& wheel : vehicle.wheels) {
        all += weight_of(wheel);
        driven += wheel.drives ? weight_of(wheel) : 0;
    }
    const float drive = mass * engine_acceleration(vehicle);
    const float resistance = mass * std::max(std::clamp(vehicle.brake, 0.0F, 1.0F) * vehicle.braking,
                                             vehicle.throttle == 0 ? vehicle.coasting : 0);
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const Wheel& wheel = vehicle.wheels[i];
        if (!wheel.state.ground) continue;
        contacts[i].is_locked = vehicle.handbrake && wheel.handbrake;
        contacts[i].drive = wheel.drives ? drive * (weight_of(wheel) / driven) : 0;
        contacts[i].resistance = resistance * (weight_of(wheel) / all);
    }
}

}  // namespace shoal::detail
