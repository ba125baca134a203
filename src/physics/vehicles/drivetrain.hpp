#pragma once

#include <span>

#include "physics/solver/wheel_constraint.hpp"

namespace shoal::detail {

/// Moves a vehicle's steering on by one tick, and sets the `steer_angle` of each wheel by Ackermann geometry: all their
/// axles point at one centre, so that no tyre scrubs.
void steer_wheels(Vehicle& vehicle, float dt, bool planar);

/// Sets the forces of the engine and the brakes in `contacts`, which has an item for each wheel. The wheels that are on
/// the ground share them by their loads, as under a limited-slip differential, so that all are equally near to
/// skidding.
void share_forces(const Vehicle& vehicle, float mass, std::span<WheelConstraint> contacts);

}  // namespace shoal::detail
