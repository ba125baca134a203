#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

class World;

/// What a Joint constrains.
enum class JointKind : std::uint8_t {
    /// Ball and socket (spherical): the anchors stay together. With a `cone` and twist limits it is a ragdoll's joint.
    ball,
    /// Revolute: the anchors stay together, and the ends turn against each other only about `axis`.
    hinge,
    /// The anchors stay from `low` to `high` apart: a rod if those are equal, and a rope if `low` is 0.
    distance,
    /// Fixed: the anchors stay together, and the ends do not turn against each other.
    weld,
    /// Prismatic: `anchor_a` stays on the line through `anchor_b` along `axis`, and the ends do not turn against each
    /// other.
    slider
};
SHOAL_REFLECT_ENUM(JointKind, ball, hinge, distance, weld, slider);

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
    /// A hinge's angle or a ball joint's twist after the last step, which tells a limit at pi from one at minus pi.
    float angle = 0;
    /// More accumulated impulses: of the spring, of a ball joint's motor or a slider's hold on rotation, and of the
    /// cone.
    vec3 spring{0};
    vec3 turning{0};
    float at_cone = 0;
    /// A hash of the joint's fields from `cone` on, as the last step saw them. It is 0 for their defaults.
    std::uint32_t digest = 0;
    /// Whether the last step took a servo nearer to its target, which keeps its bodies awake however slowly they move.
    bool is_approaching = false;
};
SHOAL_DETAIL_DESCRIBE(JointMemory, a, b, rest, length, push, alignment, at_low, at_high, motor, angle, spring, turning,
                      at_cone, digest, is_approaching);

}  // namespace detail

/// A constraint that ties two entities together. It may be on either of them, or on a third. An end that neither is
/// a Body nor descends from one holds still, and the joint does nothing while an end is dead or disabled. With another
/// end it starts anew.
struct Joint {
    JointKind kind = JointKind::ball;
    Entity a = {};
    /// The second end. A default handle stands for the world.
    Entity b = {};
    /// The anchor points, each in the local space of its entity, without the Scale.
    vec3 anchor_a{0};
    vec3 anchor_b{0};
    /// The axis of a hinge, of a slider, or of a ball joint's twist, in the space of `a`. A hinge's angle is how far
    /// `a` has turned about it against `b`, anticlockwise, since the joint's first step. A slider's translation is how
    /// far `anchor_a` lies from `anchor_b` along it.
    vec3 axis{0, 0, 1};
    /// The limits of a distance, of a slider's translation, or of a hinge's angle from -pi to pi. With 0 for both, a
    /// hinge, a slider or a spring is free, and another distance joint keeps the length that it has in its first step.
    float low = 0;
    float high = 0;
    /// A motor drives a hinge or a slider at this many radians or metres a second. With a speed of 0 it is a brake, or
    /// joint friction. For a `servo` this is the top speed, and 0 sets none.
    float motor_speed = 0;
    /// The greatest torque of the motor of a hinge, or of a ball joint that has limits, a spring or `servo`.
    float motor_torque = 0;
    /// Whether the two ends still collide with each other.
    bool collide = false;

    /// A ball joint's swing limit: the greatest angle between `axis` and `cone_axis`, up to pi. 0 sets none.
    float cone = 0;
    /// The middle of the cone, in the space of `b`. Zeros stand for where `axis` points in the joint's first step.
    vec3 cone_axis{0};
    /// The limits of a ball joint's turn about `axis` since its first step, from -pi to pi. With 0 for both it is free.
    float twist_low = 0;
    float twist_high = 0;

    /// The greatest force of a slider's motor.
    float motor_force = 0;
    /// Makes the motor a position motor, which drives the joint to its target and holds it there.
    bool servo = false;
    /// A spring pulls the joint to its target. This is how often the two ends alone would swing on it in a second
    /// (hertz), whatever their masses. 0 is no spring.
    float frequency = 0;
    /// The spring's damping: 0 lets it swing, and 1 (critical) is the least with which it does not overshoot.
    float damping_ratio = 1;
    /// The target of a servo or a spring: a hinge's angle, a slider's translation, or a distance. A distance of 0
    /// stands for that of the joint's first step.
    float target = 0;
    /// A ball joint's target: how `a` is to have turned against `b` since the joint's first step, in the space of `a`.
    quat target_rotation = no_rotation;

    /// The joint breaks after a tick in which its mean force, or its mean torque, was above this. 0 stands for never.
    float break_force = 0;
    float break_torque = 0;
    /// A broken joint does nothing. The step sets this and sends a JointBroken; you may set and clear it too.
    bool broken = false;

    detail::JointMemory memory = {};

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Joint, kind, a, b, anchor_a, anchor_b, axis, low, high, motor_speed, motor_torque, collide, cone,
              cone_axis, twist_low, twist_high, motor_force, servo, frequency, damping_ratio, target, target_rotation,
              break_force, break_torque, broken, memory);

/// An event: the step has broken a Joint. Those of one tick come in the order of their keys.
struct JointBroken {
    /// The entity that has the Joint, and its ends.
    Entity joint;
    Entity a;
    Entity b;
    /// The mean force at the anchors, and the mean torque about them, in the joint's last tick.
    float force = 0;
    float torque = 0;
};
SHOAL_REFLECT(JointBroken, joint, a, b, force, torque);

}  // namespace shoal
