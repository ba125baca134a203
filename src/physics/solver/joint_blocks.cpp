#include "physics/solver/joint_solver.hpp"

// Packs joints into the lanes of blocks.

#include "physics/joints/joint_frame.hpp"

namespace shoal::detail {
namespace {

constexpr float whole_turn = 2 * math::pi;
constexpr vec2 no_limits{-large_float, large_float};

/// Of the angles that differ from one by whole turns, the one that is nearest to `near`.
float unwrapped(float angle, float near) { return angle - whole_turn * std::round((angle - near) / whole_turn); }

/// One end of a joint, at the start of the tick.
struct JointEnd {
    const SolverBody& body;
    /// The point about which the end turns, and the offset from there to its anchor.
    vec3 center;
    vec3 arm;
    quat rotation;

    /// The end that is `entity`, whose body is in `slot` if it moves. `anchor` is relative to the entity's origin.
    static JointEnd of(const World& world, const SolverBodies& bodies, std::uint32_t slot, Entity entity, vec3 anchor) {
        const SolverBody& body = bodies[slot];
        const bool is_the_body = slot != 0 && entity == body.entity;
        const EntityPose pose =
            is_the_body ? EntityPose{body.position, normalized_rotation(body.rotation)} : pose_of_end(world, entity);
        // From the end's origin to the point that it turns about.
        const vec3 offset = slot == 0 ? vec3(0) : body.position - pose.position + body.center_offset;
        return {body, pose.position + offset, pose.rotation * anchor - offset, pose.rotation};
    }

    /// The inverse of the end's moment of inertia about an axis through its anchor, by the parallel axis theorem.
    float mobility_about(vec3 axis) const {
        const float own = glm::dot(axis, body.inverse_inertia * axis);
        return own > 0 ? own / (1 + own * length_squared(glm::cross(arm, axis)) / body.inverse_mass) : 0;
    }

    /// The inverse of the end's inertia tensor about its anchor. It takes doubles, as a long arm on a small body makes
    /// the matrix ill-conditioned.
    mat3 mobility() const {
        if (body.inverse_mass == 0) return mat3(0);
        const glm::dvec3 r(arm);
        const glm::dmat3 own(body.inverse_inertia);
        const glm::dmat3 shift = (glm::dmat3(glm::dot(r, r)) - glm::outerProduct(r, r)) / double{body.inverse_mass};
        const mat3 shifted(glm::inverse(glm::dmat3(1) + own * shift) * own);
        const float trace = shifted[0][0] + shifted[1][1] + shifted[2][2];
        return trace >= 0 && trace < large_float ? shifted : body.inverse_inertia;
    }
};

/// Writes one joint into one lane of a block.
struct LanePacker {
    JointBlock& block;
    std::size_t lane;
    const Joint& joint;
    JointParts parts;
    JointEnd a;
    JointEnd b;
    const SolverParameters& parameters;
    const JointMemory& memory = joint.memory;
    float impulse_scale = 1 / parameters.refinement_factor;

    void put(JointBlock::Scalars& to, float value) const { to.lanes[lane] = value; }

    void pack() const {
        block.a.anchor.set(lane, a.arm);
        block.b.anchor.set(lane, b.arm);
        block.apart.set(lane, b.center - a.center);
        block.push.set(lane, memory.push * impulse_scale);
        switch (block.kind) {
            case JointKind::ball: pack_ball(); break;
            case JointKind::hinge:
            case JointKind::weld: pack_hinge(); break;
            case JointKind::distance: pack_distance(); break;
            case JointKind::slider: pack_slider(); break;
        }
        if (block.parts.spring) pack_spring();
    }

    void pack_limits(vec2 range) const {
        if (!block.parts.limits) return;
        put(block.limits.low, range.x);
        put(block.limits.high, range.y);
        put(block.limits.at_low, range.x > -large_float ? memory.at_low * impulse_scale : 0);
        put(block.limits.at_high, range.y < large_float && range.x != range.y ? memory.at_high * impulse_scale : 0);
    }

    void pack_motor(float strength) const {
        if (!block.parts.motor) return;
        // A servo closes the last of its error in about a twentieth of a second, or ten substeps if those take longer.
        put(block.motor.servo_rate, parts.servo ? std::min(20.0F, 0.1F / parameters.substep) : 0);
        const bool has_speed = parts.servo || (parts.motor && block.kind != JointKind::ball);
        put(block.motor.speed, parts.servo && joint.motor_speed == 0 ? max_speed : has_speed ? joint.motor_speed : 0);
        put(block.motor.limit, parts.motor ? strength * parameters.substep : 0);
        put(block.motor.impulse, parts.motor ? memory.motor * impulse_scale : 0);
    }

    void pack_spring() const {
        const SoftSpring spring =
            parts.spring ? SoftSpring::of(joint.frequency, joint.damping_ratio, parameters.substep) : SoftSpring();
        put(block.spring.rate, spring.rate);
        put(block.spring.softness, spring.softness);
        block.spring.impulse.set(lane, parts.spring ? memory.spring * impulse_scale : vec3(0));
    }

    bool block_has_target() const { return block.parts.spring || block.parts.servo; }
    bool has_target() const { return parts.spring || parts.servo; }

    void pack_target(float target, float mobility) const {
        put(block.target, has_target() ? target : 0);
        put(block.mobility.diagonal.x, mobility);
    }

    /// Packs the axes of a joint that turns about one, and its angle and the limits of that.
    void pack_angle(vec3 axis, vec2 range, float target) const {
        const quat neutral = neutral_rotation(joint, b.rotation);
        block.axis_a.set(lane, a.rotation * axis);
        block.axis_b.set(lane, neutral * axis);
        pack_limits(range);
        // Two rotations give the angle only up to whole turns. The last step's angle tells which is meant, and a joint
        // without limits goes to its target the shorter way.
        const float near = range == no_limits ? target : std::clamp(memory.angle, range.x, range.y);
        put(block.coordinate, unwrapped(twist_of(glm::conjugate(neutral) * a.rotation, axis), near));
    }

    void pack_hinge() const {
        const bool is_welded = joint.kind == JointKind::weld;
        const vec3 axis = is_welded ? vec3(0, 0, 1) : glm::normalize(joint.axis);
        const vec2 range = is_welded ? vec2(0) : parts.limits ? vec2(joint.low, joint.high) : no_limits;
        pack_angle(axis, range, has_target() ? joint.target : 0);
        block.across.set(lane, a.rotation * perpendicular_to(axis));
        block.turning.set(lane, vec3(memory.alignment * impulse_scale, 0));
        pack_motor(joint.motor_torque);
        if (block_has_target())
            pack_target(joint.target, a.mobility_about(a.rotation * axis) + b.mobility_about(a.rotation * axis));
    }

    void pack_distance() const {
        const vec2 range = joint.high > 0 ? vec2(joint.low, joint.high) : vec2(memory.length);
        pack_limits(parts.limits ? vec2(range.x > 0 || range.y == 0 ? range.x : -large_float, range.y) : no_limits);
        if (block_has_target())
            pack_target(joint.target > 0 ? joint.target : memory.length, a.body.inverse_mass + b.body.inverse_mass);
    }

    void pack_slider() const {
        const quat neutral = neutral_rotation(joint, b.rotation);
        vec3 axis = glm::normalize(neutral * joint.axis);
        if (parameters.planar)
            axis = std::abs(axis.z) < 0.999F ? glm::normalize(vec3(axis.x, axis.y, 0)) : vec3(0, 0, 1);
        const vec3 across = perpendicular_to(axis);
        block.axis_b.set(lane, axis);
        block.across.set(lane, across);
        const vec2 push(glm::dot(memory.push, across), glm::dot(memory.push, glm::cross(axis, across)));
        block.push.set(lane, vec3(push * impulse_scale, 0));
        block.excess_turn.set(lane, rotation_vector_of(a.rotation * glm::conjugate(neutral)));
        block.turning.set(lane, memory.turning * impulse_scale);
        pack_limits(parts.limits ? vec2(joint.low, joint.high) : no_limits);
        pack_motor(joint.motor_force);
        if (block_has_target()) pack_target(joint.target, a.body.inverse_mass + b.body.inverse_mass);
    }

    void pack_ball() const {
        if (block.parts.limits || block.parts.cone) {
            const vec3 axis = parts.limits || parts.cone ? glm::normalize(joint.axis) : vec3(0, 0, 1);
            // In a plane, nothing can twist about an axis that lies in it.
            const bool twists = parts.limits && (!parameters.planar || std::abs((a.rotation * axis).z) > 1e-3F);
            pack_angle(axis, twists ? vec2(joint.twist_low, joint.twist_high) : no_limits, 0);
        }
        if (block.parts.cone) {
            put(block.cone.sine, math::sin(joint.cone));
            put(block.cone.cosine, parts.cone ? math::cos(joint.cone) : -2);
            put(block.cone.impulse, parts.cone ? memory.at_cone * impulse_scale : 0);
        }
        pack_motor(joint.motor_torque);
        if (block.parts.motor) block.turning.set(lane, parts.motor ? memory.turning * impulse_scale : vec3(0));
        if (!block_has_target()) return;
        const quat goal = b.rotation * glm::conjugate(memory.rest) * joint.target_rotation;
        block.excess_turn.set(lane, rotation_vector_of(glm::normalize(a.rotation * glm::conjugate(goal))));
        const mat3 mobility = has_target() ? a.mobility() + b.mobility() : mat3(0);
        block.mobility.diagonal.set(lane, {mobility[0][0], mobility[1][1], mobility[2][2]});
        block.mobility.off_diagonal.set(lane, {mobility[1][2], mobility[0][2], mobility[0][1]});
    }
};

}  // namespace

void prepare_joints(SimdTarget simd, std::span<JointBlock> blocks, const JointConstraint* joints, const World& world,
                    const SolverBodies& bodies, const SolverParameters& parameters) {
    // An empty lane gets a joint between the world and itself.
    Joint idle_joint{.memory = {.rest = no_rotation}};
    const JointConstraint idle{.joint = &idle_joint};
    const auto constraint_at = [&](std::uint32_t source) -> const JointConstraint& {
        return source == JointBlock::none ? idle : joints[source];
    };
    for (JointBlock& block : blocks) {
        if (block.kind == wheel_kind) {
            pack_wheels(block, joints, bodies, parameters);
            continue;
        }
        block.parts = {};
        for (const std::uint32_t source : block.sources) block.parts |= constraint_at(source).parts;
        if (block.parts.breaks) block.linear_load = block.angular_load = {};
        for (std::size_t lane = 0; lane < JointBlock::width; ++lane) {
            const JointConstraint& constraint = constraint_at(block.sources[lane]);
            block.a.slots[lane] = constraint.a;
            block.b.slots[lane] = constraint.b;
            const Joint& joint = *constraint.joint;
            const JointEnd a = JointEnd::of(world, bodies, constraint.a, joint.a, joint.anchor_a);
            const JointEnd b = JointEnd::of(world, bodies, constraint.b, joint.b, joint.anchor_b);
            LanePacker{block, lane, joint, constraint.parts, a, b, parameters}.pack();
        }
    }
    gather_masses(simd, blocks, bodies);
}

}  // namespace shoal::detail
