#pragma once

#include <shoal/physics/vehicle.hpp>

namespace shoal::detail {

/// One wheel on the ground for one tick. The solver treats it as a joint from the vehicle to the ground. Vectors are in
/// world space.
struct WheelConstraint {
    /// Where the tyre meets the ground, the ground's normal there, and the direction to the wheel's left along it.
    vec3 point{0};
    vec3 normal{0, 1, 0};
    vec3 left{1, 0, 0};

    /// The length of the suspension, which the solver moves on. It is negative past the bump stop.
    float extension = 0;
    /// The spring's length at rest, its frequency and its damping ratio, and the inverse of the mass that it carries.
    float travel = 0;
    float frequency = 1;
    float damping_ratio = 0;
    float mobility = 0;

    /// The tyre's coefficient of friction.
    float friction = 0;
    /// The engine's force, forwards, and the greatest force with which the wheel resists rolling.
    float drive = 0;
    float resistance = 0;
    /// A locked wheel skids alike in all directions.
    bool is_locked = false;
    /// As in Vehicle.
    float weight_transfer = 1;

    /// The solver starts from these impulses, and leaves its own.
    WheelMemory impulses = {};
    /// The solver's result: the velocity of the vehicle over the ground at the wheel.
    vec3 velocity{0};
};

}  // namespace shoal::detail
