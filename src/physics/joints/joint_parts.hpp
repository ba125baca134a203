#pragma once

#include <shoal/physics/joint.hpp>

namespace shoal::detail {

/// The optional constraints that a joint has, by its kind and its fields. The solver skips those that no joint of a
/// block has.
struct JointParts {
    /// Limits of an angle, a translation, a distance or a twist.
    bool limits = false;
    bool cone = false;
    bool motor = false;
    /// Whether the motor drives to a target.
    bool servo = false;
    bool spring = false;
    /// Whether the joint can break, so that its load must be measured.
    bool breaks = false;

    static JointParts of(const Joint& joint) {
        JointParts parts{.limits = joint.low != 0 || joint.high != 0,
                         .spring = joint.frequency > 0 && joint.kind != JointKind::weld,
                         .breaks = joint.break_force > 0 || joint.break_torque > 0};
        switch (joint.kind) {
            case JointKind::ball:
                parts.limits = joint.twist_low != 0 || joint.twist_high != 0;
                parts.cone = joint.cone > 0;
                parts.motor = joint.motor_torque > 0 && (parts.limits || parts.cone || parts.spring || joint.servo);
                break;
            case JointKind::hinge: parts.motor = joint.motor_torque > 0; break;
            case JointKind::slider: parts.motor = joint.motor_force > 0; break;
            case JointKind::distance: parts.limits |= !parts.spring; break;
            case JointKind::weld: parts.limits = true; break;
        }
        parts.servo = parts.motor && joint.servo;
        return parts;
    }

    JointParts& operator|=(const JointParts& other) {
        limits |= other.limits;
        cone |= other.cone;
        motor |= other.motor;
        servo |= other.servo;
        spring |= other.spring;
        breaks |= other.breaks;
        return *this;
    }

    friend bool operator==(const JointParts&, const JointParts&) = default;
};

/// Whether a joint's motor is moving it, which keeps its bodies awake.
inline bool is_driven(const Joint& joint) {
    const JointParts parts = JointParts::of(joint);
    if (parts.servo) return joint.memory.is_approaching;
    return parts.motor && joint.kind != JointKind::ball && joint.motor_speed != 0;
}

}  // namespace shoal::detail
