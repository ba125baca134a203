#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

/// What a Joint constrains.
enum class JointKind : std::uint8_t {
    /// Ball and socket (spherical): the anchors stay together.
    ball,
    /// Revolute: the anchors stay together, and the ends turn against each other only about `axis`.
    hinge,
    /// The anchors stay from `low` to `high` apart: a rod if those are equal, and a rope if `low` is 0.
    distance,
    /// Fixed: the anchors stay together, and the ends do not turn against each other.
    weld
};
SHOAL_REFLECT_ENUM(JointKind, ball, hinge, distance, weld);

namespace detail {

/// What a joint carries from one step to the next.
struct JointMemory {
    /// The joint's ends in its first step. Other ends start the joint anew.
    Entity a = {};
    Entity b = {};
    /// How `b` was turned against `a` in the joint's first step. All zeros before that step.
    quat rest{0, 0, 0, 0};
    /// How far apart the anchors were in the joint's first step.
    float length = 0;
    /// The accumulated impulses that warm start the next step: of the point constraint, the hinge's alignment, the
    /// lower and upper limits, and the motor.
    vec3 push{0};
    vec2 alignment{0};
    float at_low = 0;
    float at_high = 0;
    float motor = 0;
    /// A hinge's angle after the last step, which tells a limit at pi from one at minus pi.
    float angle = 0;
};
SHOAL_DETAIL_DESCRIBE(JointMemory, a, b, rest, length, push, alignment, at_low, at_high, motor, angle);

}  // namespace detail

/// A constraint that ties two entities together. It may be on either of them, or on a third. An end without a Body
/// holds still, and the joint does nothing while an end is dead or disabled. With another end it starts anew.
struct Joint {
    JointKind kind = JointKind::ball;
    Entity a = {};
    /// The second end. A default handle stands for the world.
    Entity b = {};
    /// The anchor points, each in the local space of its entity, without the Scale.
    vec3 anchor_a{0};
    vec3 anchor_b{0};
    /// A hinge's axis, in the space of `a`. The hinge's angle is how far `a` has turned about it against `b`,
    /// anticlockwise, since the joint's first step.
    vec3 axis{0, 0, 1};
    /// The limits of a distance, or of a hinge's angle from -pi to pi. With 0 for both, a hinge is free, and a distance
    /// joint keeps the length that it has in its first step.
    float low = 0;
    float high = 0;
    /// A hinge's motor turns it at this many radians a second, as far as `motor_torque` allows. With a speed of 0 it is
    /// a brake.
    float motor_speed = 0;
    float motor_torque = 0;
    /// Whether the two ends still collide with each other.
    bool collide = false;

    detail::JointMemory memory = {};

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Joint, kind, a, b, anchor_a, anchor_b, axis, low, high, motor_speed, motor_torque, collide, memory);

}  // namespace shoal
