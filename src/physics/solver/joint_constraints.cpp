#include "physics/solver/joint_constraints.hpp"

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// Starts a joint: records its ends' present relative rotation and anchor distance as its rest state, with no impulses.
void start(const JointConstraint& constraint, bool planar) {
    Joint& joint = *constraint.joint;
    vec3 apart = constraint.b.position + constraint.b.rotation * joint.anchor_b - constraint.a.position -
                 constraint.a.rotation * joint.anchor_a;
    if (planar) apart.z = 0;
    joint.memory = {joint.a, joint.b, glm::conjugate(constraint.a.rotation) * constraint.b.rotation,
                    std::min(glm::length(apart), physics_limit)};
}

}  // namespace

void JointConstraints::gather(World& world, const SolverBodies& bodies, bool planar) {
    constraints_.clear();
    non_colliding_.clear();
    invalid_ = 0;
    const PoseResolver poses(world);
    const auto end_at = [&](Entity entity) -> std::optional<JointConstraint::End> {
        if (!entity) return JointConstraint::End{0, vec3(0), no_rotation};
        const std::uint32_t slot = bodies.slot_of(entity);
        if (bodies[slot].role == SolverBody::Role::invalid || (slot == 0 && !world.enabled(entity)))
            return std::nullopt;
        const EntityPose pose = poses.world_pose(entity);
        if (!is_valid(pose)) return std::nullopt;
        return JointConstraint::End{slot, pose.position, normalized_rotation(pose.rotation)};
    };
    world.query<Joint, Optional<const SortKey>>().each([&](Entity entity, Joint& joint, const SortKey* key) {
        if (!check_numbers(joint)) {
            ++invalid_;
            return;
        }
        const auto a = end_at(joint.a);
        const auto b = end_at(joint.b);
        if (!a || !b) return;
        constraints_.push_back({key_of(entity, key), &joint, *a, *b});
        const JointMemory& memory = joint.memory;
        if (!is_valid(memory.rest) || memory.a != joint.a || memory.b != joint.b) start(constraints_.back(), planar);
        if (!joint.collide && joint.a && joint.b) non_colliding_.push_back(pair_of(joint.a.index, joint.b.index));
    });
    std::ranges::sort(constraints_, {}, &JointConstraint::key);
    std::ranges::sort(non_colliding_);
}

void JointConstraints::clear_overflows() const {
    for (const JointConstraint& constraint : constraints_) {
        JointMemory& memory = constraint.joint->memory;
        if (!(total_impulse_of(memory) <= large_float)) memory = {memory.a, memory.b, memory.rest, memory.length};
    }
}

}  // namespace shoal::detail
