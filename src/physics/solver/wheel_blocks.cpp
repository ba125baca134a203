#include "physics/solver/joint_solver.hpp"

// Packs wheels into the lanes of joint blocks, and unpacks what the solver has made of them.

namespace shoal::detail {

void pack_wheels(JointBlock& block, const JointConstraint* joints, const SolverBodies& bodies,
                 const SolverParameters& parameters) {
    const float impulse_scale = 1 / parameters.refinement_factor;
    WheelConstraint idle_wheel;
    const JointConstraint idle{.wheel = &idle_wheel};
    block.parts = {.spring = true};
    for (std::size_t lane = 0; lane < JointBlock::width; ++lane) {
        const JointConstraint& constraint =
            block.sources[lane] == JointBlock::none ? idle : joints[block.sources[lane]];
        const WheelConstraint& wheel = *constraint.wheel;
        const auto put = [lane](JointBlock::Scalars& to, float value) { to.lanes[lane] = value; };
        // The suspension acts along the normal, so raising the point of action changes only what the tyre does.
        const float height = glm::dot(bodies[constraint.a].center - wheel.point, wheel.normal);
        const vec3 point = wheel.point + wheel.normal * (height * (1 - wheel.weight_transfer));
        const auto arm_of = [&](std::uint32_t slot) { return slot == 0 ? vec3(0) : point - bodies[slot].center; };
        const vec3 arm_a = arm_of(block.a.slots[lane] = constraint.a);
        const vec3 arm_b = arm_of(block.b.slots[lane] = constraint.b);
        block.a.anchor.set(lane, arm_a);
        block.b.anchor.set(lane, arm_b);
        block.apart.set(lane, arm_a - arm_b);
        block.axis_b.set(lane, wheel.normal);
        block.across.set(lane, wheel.left);

        const SoftSpring spring = SoftSpring::of(wheel.frequency, wheel.damping_ratio, parameters.substep);
        put(block.coordinate, wheel.extension);
        put(block.target, wheel.travel);
        put(block.mobility.diagonal.x, wheel.mobility);
        put(block.spring.rate, spring.rate);
        put(block.spring.softness, spring.softness);
        put(block.spring.impulse.x, wheel.impulses.spring * impulse_scale);
        put(block.limits.at_low, wheel.impulses.bump_stop * impulse_scale);

        block.push.set(lane, vec3(wheel.impulses.tyre * impulse_scale, 0));
        put(block.motor.limit, wheel.is_locked ? large_float : wheel.resistance * parameters.substep);
        put(block.tyre.drive, wheel.drive * parameters.substep);
        put(block.tyre.friction, wheel.friction);
    }
}

void unpack_wheels(const JointBlock& block, const JointConstraint* joints, const BodyState* states,
                   const SolverParameters& parameters) {
    for (std::size_t lane = 0; lane < JointBlock::width && block.sources[lane] != JointBlock::none; ++lane) {
        const auto kept = [&](const JointBlock::Scalars& from) {
            return kept_impulse(from.lanes[lane], parameters.refinement_factor);
        };
        // How the vehicle moves against the ground at the wheel, by one linear and one angular member of their states.
        const auto relative = [&](vec3 BodyState::* linear, vec3 BodyState::* angular) {
            const BodyState& a = states[block.a.slots[lane]];
            const BodyState& b = states[block.b.slots[lane]];
            const vec3 motion = a.*linear + glm::cross(a.*angular, block.a.anchor.at(lane)) - b.*linear -
                                glm::cross(b.*angular, block.b.anchor.at(lane));
            return length_squared(motion) < max_speed * max_speed ? motion : vec3(0);
        };
        WheelConstraint& wheel = *joints[block.sources[lane]].wheel;
        wheel.impulses = {
            kept(block.spring.impulse.x), kept(block.limits.at_low), {kept(block.push.x), kept(block.push.y)}};
        wheel.extension += glm::dot(relative(&BodyState::delta_position, &BodyState::delta_rotation), wheel.normal);
        wheel.velocity = relative(&BodyState::velocity, &BodyState::spin);
    }
}

}  // namespace shoal::detail
