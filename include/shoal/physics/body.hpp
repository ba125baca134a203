#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

namespace detail {

/// What a body carries from one step to the next.
struct BodyMemory {
    /// How far the last step moved the body.
    vec3 moved{0};
    /// For how many seconds the body has hardly moved.
    float rested = 0;
    /// While the body sleeps, a hash of all that could wake it. 0 while it is awake.
    std::uint32_t slumber = 0;
    /// How far the last step turned the body, as a rotation vector.
    vec3 turned{0};
    /// A hash of the pose and the shape with which the last step left the body. While it fits, the body's contacts can
    /// follow it by `moved` and `turned`.
    std::uint32_t stamp = 0;
    /// The centre of mass that the last step found, in the body's own space with its Scale.
    vec3 center{0};
    /// The mass that the last step found for a body that was given none.
    float mass = 0;
};
SHOAL_DETAIL_DESCRIBE(BodyMemory, moved, rested, slumber, turned, stamp, center, mass);

}  // namespace detail

/// A rigid body: physics moves the entity through its Position, Rotation and Velocity, and adds those that it lacks.
/// It is made of its own Collider and those of its descendants. Position is the entity's origin, and Velocity is that
/// of the centre of mass. Units are metres, kilograms, seconds and radians, and vectors are in world space.
struct Body {
    /// With 0, the mass follows from the volumes and the `density` of the body's colliders.
    float mass = 1;
    /// The moments of inertia about the body's own axes, through its centre of mass. Zeros give those of its colliders,
    /// or without any, of a ball 1 wide.
    vec3 inertia{0};
    /// A kinematic body moves at its Velocity and spin whatever it meets, and pushes dynamic bodies aside.
    bool kinematic = false;
    /// With false the body's rotation is locked: physics never changes its Rotation.
    bool turns = true;
    bool may_sleep = true;
    /// The gravity scale: multiplies the world's gravity.
    float gravity = 1;
    /// Linear and angular damping: the share of its speed, and of its spin, that the body loses in a second, while that
    /// share is small.
    float damping = 0;
    float spin_damping = 0.05F;

    /// The angular velocity, in radians a second.
    vec3 spin{0};

    /// Force and impulse accumulators. Systems add to them, and the next step applies and clears them.
    vec3 force{0};
    vec3 torque{0};
    vec3 impulse{0};
    vec3 angular_impulse{0};

    detail::BodyMemory memory = {};

    bool asleep() const { return memory.slumber != 0; }
    /// The `mass`, or if that is 0, what the last step found.
    float total_mass() const { return mass != 0 ? mass : memory.mass; }
    /// The centre of mass that the last step found, in world space, given the body's Position and Rotation.
    vec3 center_of_mass(vec3 position, quat rotation) const { return position + rotation * memory.center; }

    /// Adds a force, and its torque. `offset` leads from the centre of mass to the point that is pushed.
    void add_force(vec3 newtons, vec3 offset = vec3(0)) {
        force += newtons;
        torque += glm::cross(offset, newtons);
    }
    /// Adds an impulse, and its angular impulse. `offset` leads from the centre of mass to the point that is struck.
    void add_impulse(vec3 newton_seconds, vec3 offset = vec3(0)) {
        impulse += newton_seconds;
        angular_impulse += glm::cross(offset, newton_seconds);
    }

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Body, mass, inertia, kinematic, turns, may_sleep, gravity, damping, spin_damping, spin, force, torque,
              impulse, angular_impulse, memory);

}  // namespace shoal
