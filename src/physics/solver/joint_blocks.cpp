#include "physics/solver/joint_solver.hpp"

// Packs joints into the lanes of blocks, and unpacks what the solver has made of them.

#include <shoal/math/trig.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

constexpr float whole_turn = 2 * math::pi;

/// Of the angles that differ from one by whole turns, the one that is nearest to `near`.
float unwrapped(float angle, float near) { return angle - whole_turn * std::round((angle - near) / whole_turn); }

void pack_limits(JointBlock& block, std::size_t lane, vec2 range, const JointMemory& memory, float impulse_scale) {
    block.low.lanes[lane] = range.x;
    block.high.lanes[lane] = range.y;
    block.at_low.lanes[lane] = range.x > -large_float ? memory.at_low * impulse_scale : 0;
    block.at_high.lanes[lane] = range.y < large_float && range.x != range.y ? memory.at_high * impulse_scale : 0;
    block.has_limits |= range.y < large_float;
}

void pack_hinge(JointBlock& block, std::size_t lane, const Joint& joint, quat a, quat b,
                const SolverParameters& parameters) {
    const JointMemory& memory = joint.memory;
    const float impulse_scale = 1 / parameters.refinement_factor;
    const bool is_welded = joint.kind == JointKind::weld;
    const vec3 axis = is_welded ? vec3(0, 0, 1) : glm::normalize(joint.axis);
    const quat at_rest = b * glm::conjugate(memory.rest);
    block.axis_a.set(lane, a * axis);
    block.axis_b.set(lane, at_rest * axis);
    block.across.set(lane, a * perpendicular_to(axis));

    const bool is_free = !is_welded && joint.low == 0 && joint.high == 0;
    const vec2 range = is_free ? vec2(-large_float, large_float) : is_welded ? vec2(0) : vec2(joint.low, joint.high);
    pack_limits(block, lane, range, memory, impulse_scale);
    // Two rotations give the angle only up to whole turns. The last step's angle tells which is meant.
    const quat swung = glm::conjugate(at_rest) * a;
    const float angle = 2 * math::atan2(glm::dot(vec3(swung.x, swung.y, swung.z), axis), swung.w);
    block.angle.lanes[lane] = unwrapped(angle, is_free ? 0 : std::clamp(memory.angle, range.x, range.y));

    const bool has_motor = !is_welded && joint.motor_torque > 0;
    block.has_motor |= has_motor;
    block.motor_speed.lanes[lane] = has_motor ? joint.motor_speed : 0;
    block.motor_limit.lanes[lane] = has_motor ? joint.motor_torque * parameters.substep : 0;
    block.turning.set(lane, vec3(memory.alignment, has_motor ? memory.motor : 0) * impulse_scale);
}

}  // namespace

void prepare_joints(SimdTarget simd, std::span<JointBlock> blocks, const JointConstraint* joints, const World& world,
                    const SolverBodies& bodies, const SolverParameters& parameters) {
    const auto pose_of = [&](std::uint32_t slot, Entity end) {
        if (slot == 0) return pose_of_end(world, end);
        return EntityPose{bodies[slot].position, normalized_rotation(bodies[slot].rotation)};
    };
    const float impulse_scale = 1 / parameters.refinement_factor;
    for (JointBlock& block : blocks) {
        // An empty lane gets a joint between the world and itself.
        Joint idle{.kind = block.kind, .memory = {.rest = no_rotation}};
        block.has_motor = block.has_limits = false;
        for (std::size_t lane = 0; lane < JointBlock::width; ++lane) {
            const std::uint32_t source = block.sources[lane];
            const JointConstraint constraint =
                source == JointBlock::none ? JointConstraint{.joint = &idle} : joints[source];
            const Joint& joint = *constraint.joint;
            const EntityPose a = pose_of(block.a.slots[lane] = constraint.a, joint.a);
            const EntityPose b = pose_of(block.b.slots[lane] = constraint.b, joint.b);
            block.a.anchor.set(lane, a.rotation * joint.anchor_a);
            block.b.anchor.set(lane, b.rotation * joint.anchor_b);
            block.apart.set(lane, b.position - a.position);
            block.push.set(lane, joint.memory.push * impulse_scale);
            if (block.kind == JointKind::distance) {
                const vec2 range = joint.high > 0 ? vec2(joint.low, joint.high) : vec2(joint.memory.length);
                pack_limits(block, lane, {range.x > 0 || range.y == 0 ? range.x : -large_float, range.y}, joint.memory,
                            impulse_scale);
            } else if (block.kind != JointKind::ball) {
                pack_hinge(block, lane, joint, a.rotation, b.rotation, parameters);
            }
        }
    }
    gather_masses(simd, blocks, bodies);
}

void store_memories(std::span<const JointBlock> blocks, const JointConstraint* joints, const BodyState* states,
                    const SolverParameters& parameters) {
    for (const JointBlock& block : blocks) {
        for (std::size_t lane = 0; lane < JointBlock::width && block.sources[lane] != JointBlock::none; ++lane) {
            const auto kept = [&](const JointBlock::Scalars& from) {
                return kept_impulse(from.lanes[lane], parameters.refinement_factor);
            };
            JointMemory& memory = joints[block.sources[lane]].joint->memory;
            memory.push = {kept(block.push.x), kept(block.push.y), kept(block.push.z)};
            if (block.kind == JointKind::ball) continue;
            memory.at_low = kept(block.at_low);
            memory.at_high = kept(block.at_high);
            if (block.kind == JointKind::distance) continue;
            memory.alignment = {kept(block.turning.x), kept(block.turning.y)};
            memory.motor = kept(block.turning.z);
            const vec3 turn = states[block.a.slots[lane]].delta_rotation - states[block.b.slots[lane]].delta_rotation;
            const float angle = block.angle.lanes[lane] + glm::dot(turn, block.axis_a.at(lane));
            memory.angle = within_limit(angle) ? angle : 0;
        }
    }
}

}  // namespace shoal::detail
