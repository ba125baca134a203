#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

namespace detail {

/// What a body carries from one step to the next.
struct BodyMemory {
    /// How far the last step has moved it.
    vec3 moved{0};
    /// For how long it has hardly moved, and while it sleeps, a hash of all that could wake it.
    float rested = 0;
    std::uint32_t slumber = 0;
};
SHOAL_DETAIL_DESCRIBE(BodyMemory, moved, rested, slumber);

}  // namespace detail

/// Lets physics move an entity, through its Position, Rotation and Velocity; it gets those that it lacks. Its centre of
/// mass is its origin. Units are metres, kilograms, seconds and radians, and vectors are in world space.
struct Body {
    float mass = 1;
    /// About each of its own axes. With zeros, that of its Collider filled evenly, or else of a ball 1 wide.
    vec3 inertia{0};
    /// It moves at its Velocity and spin whatever it meets, and pushes dynamic bodies aside.
    bool kinematic = false;
    /// Without this, nothing changes its Rotation.
    bool turns = true;
    bool may_sleep = true;
    /// Multiplies the world's gravity.
    float gravity = 1;
    /// The share of its speed, and of its spin, that it loses in a second, while that share is small.
    float damping = 0;
    float spin_damping = 0.05F;

    /// Its angular velocity.
    vec3 spin{0};

    /// Systems add to these. The next step applies them and clears them.
    vec3 force{0};
    vec3 torque{0};
    vec3 impulse{0};
    vec3 angular_impulse{0};

    detail::BodyMemory memory = {};

    bool asleep() const { return memory.slumber != 0; }

    /// `offset` leads from its origin to the point that is pushed.
    void add_force(vec3 newtons, vec3 offset = vec3(0)) {
        force += newtons;
        torque += glm::cross(offset, newtons);
    }
    void add_impulse(vec3 newton_seconds, vec3 offset = vec3(0)) {
        impulse += newton_seconds;
        angular_impulse += glm::cross(offset, newton_seconds);
    }

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Body, mass, inertia, kinematic, turns, may_sleep, gravity, damping, spin_damping, spin, force, torque,
              impulse, angular_impulse, memory);

}  // namespace shoal
