#pragma once

#include "rig.hpp"

namespace shapes {

/// How high the origin of a default vehicle rests.
inline constexpr float ride_height = 0.69F;

inline Entity spawn_car(World& world, vec3 position, const Vehicle& vehicle = {}, float mass = 1200) {
    return world.spawn(box({1.8F, 0.6F, 4}), Body{.mass = mass}, vehicle, Position{position}, Rotation{}, Velocity{});
}

/// A Rig with shorthands for vehicles.
class Garage : public Rig {
protected:
    Entity park(vec3 position, const Vehicle& with = {}, float mass = 1200) {
        return spawn_car(world, position, with, mass);
    }

    Vehicle& vehicle(Entity entity) { return world.get<Vehicle>(entity); }
};

}  // namespace shapes
