#include "physics/joints/joint_validation.hpp"

#include "physics/joints/joint_parts.hpp"
#include "physics/support/range_check.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace detail {
namespace {

/// Pi, rounded up so that it may be written with few digits.
constexpr float half_turn = 3.1416F;

/// The magnitudes of a joint's accumulated impulses added up, which is finite only if they all are.
float total_impulse_of(const JointMemory& memory) {
    return glm::length(memory.push) + glm::length(memory.alignment) + std::abs(memory.at_low) +
           std::abs(memory.at_high) + std::abs(memory.motor) + glm::length(memory.spring) +
           glm::length(memory.turning) + std::abs(memory.at_cone);
}

void check_ball(const Joint& joint, RangeCheck& check) {
    const JointParts parts = JointParts::of(joint);
    check("cone", joint.cone, 0, half_turn)("twist_low", joint.twist_low, -half_turn, half_turn);
    check("twist_high", joint.twist_high, joint.twist_low, half_turn);
    if (parts.cone || parts.limits) check("the length of axis", glm::length(joint.axis), min_size, max_size);
    if (joint.cone_axis != vec3(0)) check("the length of cone_axis", glm::length(joint.cone_axis), min_size, max_size);
    check("the length of target_rotation", glm::length(joint.target_rotation), 0.5F, 2);
    if (parts.cone || parts.limits || parts.spring || joint.servo) check("motor_torque", joint.motor_torque, 0);
    if (joint.servo) check("motor_speed", joint.motor_speed, 0);
}

/// Checks a hinge or a slider, whose limits and target lie within `reach` of 0.
void check_axial(const Joint& joint, float reach, RangeCheck& check) {
    check("the length of axis", glm::length(joint.axis), min_size, max_size);
    check("low", joint.low, -reach, reach)("high", joint.high, joint.low, reach)("target", joint.target, -reach, reach);
    check("motor_speed", joint.motor_speed, joint.servo ? 0 : -physics_limit);
}

const char* doubt_about_limits(const Joint& joint, JointParts parts) {
    const bool is_ball = joint.kind == JointKind::ball;
    if ((is_ball || joint.kind == JointKind::weld) && (joint.low != 0 || joint.high != 0))
        return "Joint: low and high are ignored, as they limit only a hinge, a slider or a distance joint";
    if (!is_ball && (joint.cone != 0 || joint.twist_low != 0 || joint.twist_high != 0))
        return "Joint: cone, twist_low and twist_high are ignored, as only a ball joint has them";
    if (!parts.cone && joint.cone_axis != vec3(0)) return "Joint: cone_axis is ignored, as there is no cone";
    const bool has_axis =
        joint.kind == JointKind::hinge || joint.kind == JointKind::slider || (is_ball && (parts.cone || parts.limits));
    if (!has_axis && joint.axis != Joint().axis)
        return "Joint: axis is ignored, as only a hinge, a slider or a ball joint with limits has one";
    return nullptr;
}

const char* doubt_about_motor(const Joint& joint, JointParts parts) {
    const bool is_ball = joint.kind == JointKind::ball, is_slider = joint.kind == JointKind::slider;
    if (!is_slider && joint.motor_force != 0) return "Joint: motor_force is ignored, as only a slider has it";
    if (is_slider && joint.motor_torque != 0) return "Joint: motor_torque is ignored, as a slider has motor_force";
    if (joint.servo && !parts.servo)
        return "Joint: servo is ignored, as it needs the motor_torque of a hinge or a ball joint, or a slider's "
               "motor_force";
    if (is_slider || joint.kind == JointKind::hinge || parts.servo) return nullptr;
    if (is_ball && parts.motor)
        return joint.motor_speed != 0 ? "Joint: motor_speed is ignored, as a ball joint has it only as a servo"
                                      : nullptr;
    if (joint.motor_speed == 0 && joint.motor_torque == 0) return nullptr;
    return "Joint: motor_speed and motor_torque are ignored, as only a hinge, a slider, or a ball joint with limits, a "
           "spring or servo has a motor";
}

const char* doubt_about_target(const Joint& joint, JointParts parts) {
    const bool is_ball = joint.kind == JointKind::ball, has_target = parts.spring || parts.servo;
    if (!parts.spring && joint.frequency != 0) return "Joint: frequency is ignored, as a weld has no spring";
    if (!parts.spring && joint.damping_ratio != Joint().damping_ratio)
        return "Joint: damping_ratio is ignored, as there is no spring without a frequency";
    if (joint.target != 0 && is_ball) return "Joint: target is ignored, as a ball joint has target_rotation";
    if (joint.target != 0 && !has_target) return "Joint: target is ignored, as there is no spring or servo";
    if (joint.target_rotation != no_rotation && !(is_ball && has_target))
        return "Joint: target_rotation is ignored, as only a ball joint with a spring or servo has it";
    if (joint.kind == JointKind::distance && joint.break_torque != 0)
        return "Joint: break_torque is ignored, as a distance joint bears no torque";
    return nullptr;
}

}  // namespace

Status check_numbers(const Joint& joint) {
    if (joint.kind > JointKind::slider) return Error{"kind must be ball, hinge, distance, weld or slider"};
    if (joint.a && joint.a == joint.b) return Error{"a and b must not be the same entity"};
    RangeCheck check;
    check("anchor_a", joint.anchor_a, -max_size, max_size)("anchor_b", joint.anchor_b, -max_size, max_size);
    switch (joint.kind) {
        case JointKind::ball: check_ball(joint, check); break;
        case JointKind::hinge: check_axial(joint, half_turn, check("motor_torque", joint.motor_torque, 0)); break;
        case JointKind::slider: check_axial(joint, physics_limit, check("motor_force", joint.motor_force, 0)); break;
        case JointKind::distance:
            check("low", joint.low, 0)("high", joint.high, joint.low)("target", joint.target, 0);
            break;
        case JointKind::weld: break;
    }
    if (joint.frequency != 0) check("frequency", joint.frequency, min_frequency, max_frequency);
    check("damping_ratio", joint.damping_ratio, 0, max_damping_ratio);
    check("break_force", joint.break_force, 0, large_float)("break_torque", joint.break_torque, 0, large_float);
    const JointMemory& memory = joint.memory;
    check("memory", memory.angle)("memory", memory.length, 0)("memory", glm::length(memory.rest), 0);
    return check("memory", total_impulse_of(memory), 0, large_float).status();
}

const char* doubt_about(const Joint& joint) {
    const JointParts parts = JointParts::of(joint);
    for (const auto doubt_about_some : {doubt_about_limits, doubt_about_motor, doubt_about_target}) {
        if (const char* const doubt = doubt_about_some(joint, parts)) return doubt;
    }
    return nullptr;
}

}  // namespace detail

Status Joint::shoal_validate(const World& /*world*/, Entity /*owner*/) const { return detail::check_numbers(*this); }

}  // namespace shoal
