#include "physics/solver/bounce_budget.hpp"

namespace shoal::detail {
namespace {

using glm::dmat3;
using glm::dvec3;

/// The inertia tensor of a body, with zeros about the axes that it cannot turn about.
dmat3 inertia_tensor(const SolverBody& body) {
    const dmat3 inverse(body.inverse_inertia);
    if (glm::determinant(inverse) > 0) return glm::inverse(inverse);
    dmat3 tensor(0);
    if (inverse[2][2] > 0) tensor[2][2] = 1 / inverse[2][2];
    return tensor;
}

}  // namespace

void BounceBudget::copy_states(const SolverBodies& bodies, UninitializedVector<BodyState>& copy) {
    std::copy_n(bodies.states(), bodies.size(), resize_uninitialized(copy, bodies.size()).begin());
}

float BounceBudget::Gain::share() const {
    if (is_driven || !(constant + linear + square > 0) || !(square > 0)) return 1;
    const double root = std::sqrt(std::max(linear * linear - 4 * square * constant, 0.0));
    return static_cast<float>(std::clamp((root - linear) / (2 * square), 0.0, 1.0));
}

void BounceBudget::add_body(const SolverBodies& bodies, std::uint32_t slot, float substep) {
    Gain& gain = gains_[sets_.root_of(slot)];
    const auto add = [&](const dmat3& mass, vec3 BodyState::* speed, vec3 way, vec3 gain_in_a_substep) {
        // Semi-implicit Euler conserves the energy of a velocity that is half a substep ahead.
        const dvec3 ahead = dvec3(gain_in_a_substep) / 2.0;
        const dvec3 start = dvec3(at_start_[slot].*speed) + ahead;
        const dvec3 impact = dvec3(at_impact_[slot].*speed) + ahead;
        const dvec3 bounce = dvec3(bodies.states()[slot].*speed) - dvec3(at_impact_[slot].*speed);
        const double work = glm::dot(mass * dvec3(gain_in_a_substep), dvec3(way)) / substep;
        gain.constant += (glm::dot(impact, mass * impact) - glm::dot(start, mass * start)) / 2 - work;
        gain.linear += glm::dot(impact, mass * bounce);
        gain.square += glm::dot(bounce, mass * bounce) / 2;
    };
    const VelocityUpdate& update = bodies.velocity_update(slot);
    add(dmat3(1.0 / bodies[slot].inverse_mass), &BodyState::velocity, at_impact_[slot].delta_position, update.gain);
    add(inertia_tensor(bodies[slot]), &BodyState::spin, at_impact_[slot].delta_rotation, update.spin_gain);
}

void BounceBudget::enforce(const SolverBodies& bodies, std::uint8_t refinement, std::span<const ContactLink> links,
                           std::span<const JointConstraint> joints, float substep) {
    const auto is_solved = [&](std::uint32_t slot) {
        return bodies[slot].role == Role::awake && bodies[slot].refinement == refinement;
    };
    // Calls `visit(a, b, has_motor)` for each constraint, with a body that is being solved first.
    const auto each_constraint = [&](const auto& visit) {
        const auto offer = [&](std::uint32_t a, std::uint32_t b, bool has_motor) {
            if (!is_solved(a)) std::swap(a, b);
            if (is_solved(a)) visit(a, b, has_motor);
        };
        for (const JointConstraint& constraint : joints) offer(constraint.a, constraint.b, constraint.does_work());
        for (const ContactLink& link : links) offer(link.a, link.b, false);
    };
    sets_.reset(bodies.size());
    members_.clear();
    each_constraint([&](std::uint32_t a, std::uint32_t b, bool /*has_motor*/) {
        members_.insert(a);
        if (!is_solved(b)) return;
        members_.insert(b);
        sets_.unite(a, b);
    });
    gains_.assign(bodies.size(), {});
    each_constraint([&](std::uint32_t a, std::uint32_t b, bool has_motor) {
        if (has_motor || bodies[b].role == Role::moving_kinematic) gains_[sets_.root_of(a)].is_driven = true;
    });
    for (const std::uint32_t slot : members_.items()) add_body(bodies, slot, substep);

    for (const std::uint32_t slot : members_.items()) {
        const float share = gains_[sets_.root_of(slot)].share();
        if (share == 1) continue;
        BodyState& state = bodies.states()[slot];
        state.velocity = at_impact_[slot].velocity + (state.velocity - at_impact_[slot].velocity) * share;
        state.spin = at_impact_[slot].spin + (state.spin - at_impact_[slot].spin) * share;
    }
}

}  // namespace shoal::detail
