#include "physics/solver/joint_solver.hpp"

// Unpacks what the solver has made of the lanes of joint blocks.

namespace shoal::detail {
namespace {

/// Reads one lane of a block after the last substep.
struct LaneReader {
    const JointBlock& block;
    std::size_t lane;
    const BodyState& a;
    const BodyState& b;
    const SolverParameters& parameters;

    float kept(const JointBlock::Scalars& from) const {
        return kept_impulse(from.lanes[lane], parameters.refinement_factor);
    }
    vec3 kept(const JointBlock::Vectors& from) const { return {kept(from.x), kept(from.y), kept(from.z)}; }

    /// How far the first end has turned against the second in the tick.
    vec3 turn() const { return a.delta_rotation - b.delta_rotation; }

    float angle() const {
        const float value = block.coordinate.lanes[lane] + glm::dot(turn(), block.axis_a.at(lane));
        return within_limit(value) ? value : 0;
    }

    /// How far a servo was from its target before the tick, and after it.
    vec2 servo_errors() const {
        if (block.kind == JointKind::ball)
            return {glm::length(block.excess_turn.at(lane)), glm::length(block.excess_turn.at(lane) + turn())};
        const float target = block.target.lanes[lane];
        if (block.kind == JointKind::hinge) return glm::abs(vec2(block.coordinate.lanes[lane], angle()) - target);
        const vec3 axis = block.axis_b.at(lane), arm_a = block.a.anchor.at(lane);
        const vec3 lever_b = arm_a - block.apart.at(lane);
        const float before = glm::dot(lever_b - block.b.anchor.at(lane), axis) - target;
        const vec3 slid = a.delta_position + glm::cross(a.delta_rotation, arm_a) - b.delta_position -
                          glm::cross(b.delta_rotation, lever_b);
        return glm::abs(vec2(before, before + glm::dot(slid, axis)));
    }

    void store(JointConstraint& constraint) const {
        JointMemory& memory = constraint.joint->memory;
        const JointParts parts = constraint.parts;
        const bool is_ball = block.kind == JointKind::ball;
        memory.push = kept(block.push);
        if (is_ball && parts == JointParts()) return;

        memory.at_low = parts.limits ? kept(block.limits.at_low) : 0;
        memory.at_high = parts.limits ? kept(block.limits.at_high) : 0;
        memory.at_cone = parts.cone ? kept(block.cone.impulse) : 0;
        memory.motor = parts.motor ? kept(block.motor.impulse) : 0;
        memory.spring = parts.spring ? kept(block.spring.impulse) : vec3(0);
        if (is_ball) {
            memory.turning = parts.motor ? kept(block.turning) : vec3(0);
            memory.angle = parts.limits ? angle() : 0;
        } else if (block.kind == JointKind::slider) {
            const vec3 across = block.across.at(lane);
            memory.push = across * memory.push.x + glm::cross(block.axis_b.at(lane), across) * memory.push.y;
            memory.turning = kept(block.turning);
        } else if (block.kind != JointKind::distance) {
            memory.alignment = {kept(block.turning.x), kept(block.turning.y)};
            memory.angle = angle();
        }
        // A servo has arrived within a millimetre or a milliradian, and has stalled once it gains a hundredth of that.
        const vec2 errors = parts.servo ? servo_errors() : vec2(0);
        memory.is_approaching = errors.y > 1e-3F && errors.x - errors.y > 1e-5F;
        if (parts.breaks) {
            const vec2 load(glm::length(block.linear_load.at(lane)), glm::length(block.angular_load.at(lane)));
            constraint.load = {std::min(large_float, load.x), std::min(large_float, load.y)};
        }
    }
};

}  // namespace

void store_memories(std::span<const JointBlock> blocks, JointConstraint* joints, const BodyState* states,
                    const SolverParameters& parameters) {
    for (const JointBlock& block : blocks) {
        if (block.kind == wheel_kind) {
            unpack_wheels(block, joints, states, parameters);
            continue;
        }
        for (std::size_t lane = 0; lane < JointBlock::width && block.sources[lane] != JointBlock::none; ++lane) {
            const LaneReader reader{block, lane, states[block.a.slots[lane]], states[block.b.slots[lane]], parameters};
            reader.store(joints[block.sources[lane]]);
        }
    }
}

}  // namespace shoal::detail
