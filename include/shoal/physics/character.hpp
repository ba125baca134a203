#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

namespace detail {

/// What a character carries from one step to the next.
struct CharacterMemory {
    /// The pose that the ground had in the last step. The character rides along with its change.
    vec3 ground_position{0};
    quat ground_rotation = no_rotation;
    /// How far above the feet the character is supported, as on the edge of a stair. Steps are measured from there.
    float support_height = 0;
    /// While the character crouches, the height to which its Collider returns.
    float standing_height = 0;
    /// For how many more seconds the character may jump, though it has lost the ground.
    float coyote_left = 0;
    /// Whether the character has landed in the last step, and so has yet to see how fast its ground moves.
    bool has_landed = false;
};
SHOAL_DETAIL_DESCRIBE(CharacterMemory, ground_position, ground_rotation, support_height, standing_height, coyote_left,
                      has_landed);

}  // namespace detail

/// A kinematic character controller: physics walks the entity's upright capsule Collider through the world, with +y as
/// up. It writes the Position, which is the capsule's centre, and the Velocity, and you may write them too. It adds the
/// Collider, Position, Rotation and Velocity that the entity lacks. Units are metres, kilograms, seconds and radians.
struct CharacterController {
    /// No character is faster than this, in metres a second.
    static constexpr float max_speed = 1000;

    // What the character is to do.

    /// The velocity at which the character wishes to walk, relative to its ground. Its y is ignored.
    vec3 walk{0};
    /// Whether to jump, if the character can. The next step clears it.
    bool jump = false;
    /// Whether to crouch. Without it the character stands up as soon as it has room.
    bool crouch = false;
    /// Knockback, in newton seconds. Systems add to it, and the next step applies and clears it.
    vec3 impulse{0};

    // How it moves.

    /// The highest step that the character walks up, or down without leaving the ground.
    float step_height = 0.4F;
    /// The steepest slope on which it stands: just over 45 degrees.
    float max_slope = 0.8F;
    /// How fast its velocity approaches `walk` on the ground and in the air, in metres a second squared.
    float acceleration = 50;
    float air_acceleration = 10;
    /// The upward speed with which a jump starts.
    float jump_speed = 5;
    /// For how long after walking off an edge it may still jump.
    float coyote_time = 0.1F;
    /// The share of its height that it has while it crouches.
    float crouch_scale = 0.6F;
    /// The gravity scale: multiplies the y of the world's gravity.
    float gravity = 1;
    /// What an `impulse` has to move, and what weighs on a dynamic body underfoot.
    float mass = 80;
    /// The most force with which it pushes a dynamic body, in newtons.
    float push_force = 500;

    // What the last step has found.

    /// What the character stands on, or a default handle.
    Entity ground = {};
    /// The normal of the ground, or of the steep slope down which the character slides. Zeros in free fall.
    vec3 ground_normal{0};
    /// How fast the ground carries the character. In the air, the level part of that lasts.
    vec3 ground_velocity{0};
    /// The lowest point of the capsule, in world space.
    vec3 feet{0};
    /// Whether the character crouches. Its Collider is then lower, and so is its Position.
    bool crouched = false;
    /// Whether something has closed in on the character and left it no way out.
    bool squeezed = false;

    detail::CharacterMemory memory = {};

    /// Whether the character stands on something.
    bool grounded() const { return static_cast<bool>(ground); }

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(CharacterController, walk, jump, crouch, impulse, step_height, max_slope, acceleration, air_acceleration,
              jump_speed, coyote_time, crouch_scale, gravity, mass, push_force, ground, ground_normal, ground_velocity,
              feet, crouched, squeezed, memory);

}  // namespace shoal
