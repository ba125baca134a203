#include "physics/solver/joint_solver.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

namespace shoal::detail {
namespace {

/// The Jacobian of one scalar constraint: how its value changes with the velocities and the spins of the joint's ends.
struct JacobianRow {
    vec3 linear;
    vec3 angular_a;
    vec3 angular_b;

    /// The row for how far `b` turns about an axis against `a`.
    static JacobianRow turning(vec3 axis) { return {vec3(0), axis, axis}; }
};

mat3 cross_matrix(vec3 v) { return {{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}}; }

/// Runs one solver pass on one joint.
class JointSolver {
public:
    JointSolver(const JointConstraint& constraint, const SolverBodies& bodies, SolverPass pass, float substep,
                bool planar)
        : joint_(*constraint.joint),
          a_(constraint.a, joint_.anchor_a, bodies),
          b_(constraint.b, joint_.anchor_b, bodies),
          warm_starting_(pass == SolverPass::warm_start),
          substep_(substep),
          soft_(pass == SolverPass::solve ? SoftConstraint::of(substep) : SoftConstraint()) {
        apart_ = (constraint.b.position - constraint.a.position) + (b_.state.delta_position - a_.state.delta_position) +
                 (b_.arm - a_.arm);
        if (planar) apart_.z = a_.arm.z = b_.arm.z = 0;
    }

    void run() {
        if (joint_.kind == JointKind::distance) {
            const vec3 along = math::normalize_or(apart_, {0, 1, 0});
            const vec2 range = joint_.high > 0 ? vec2(joint_.low, joint_.high) : vec2(joint_.memory.length);
            solve_limits({along, glm::cross(a_.arm, along), glm::cross(b_.arm, along)}, glm::length(apart_), range.x,
                         range.y, range.x > 0);
        } else {
            if (joint_.kind != JointKind::ball) solve_hinge(joint_.kind == JointKind::weld);
            solve_point();
        }
        a_.store();
        b_.store();
    }

private:
    /// One end of the joint. It works on a copy of the body's state, since other threads read that of a body which is
    /// not dynamic.
    struct Side {
        Side(const JointConstraint::End& end, vec3 anchor, const SolverBodies& bodies)
            : solver_body(bodies[end.slot]),
              shared_state(bodies.states()[end.slot]),
              state(shared_state),
              rotation(integrate_rotation(end.rotation, state.delta_rotation)),
              arm(rotation * anchor) {}

        void apply_impulse(vec3 impulse, vec3 angular) {
            state.velocity += impulse * solver_body.inverse_mass;
            state.spin += solver_body.inverse_inertia * angular;
        }
        void store() const {
            if (solver_body.dynamic()) shared_state = state;
        }

        const SolverBody& solver_body;
        BodyState& shared_state;
        BodyState state;
        quat rotation;
        /// The anchor's offset from the body's origin, in world space.
        vec3 arm;
    };

    float speed_of(const JacobianRow& row) const {
        return glm::dot(row.linear, b_.state.velocity - a_.state.velocity) + glm::dot(row.angular_b, b_.state.spin) -
               glm::dot(row.angular_a, a_.state.spin);
    }

    /// How much a unit impulse along one row changes the speed of another. For a row with itself, that is the inverse
    /// of its effective mass.
    float coupling(const JacobianRow& one, const JacobianRow& other) const {
        return (a_.solver_body.inverse_mass + b_.solver_body.inverse_mass) * glm::dot(one.linear, other.linear) +
               glm::dot(one.angular_a, a_.solver_body.inverse_inertia * other.angular_a) +
               glm::dot(one.angular_b, b_.solver_body.inverse_inertia * other.angular_b);
    }

    void apply_impulse(const JacobianRow& row, float impulse) {
        a_.apply_impulse(row.linear * -impulse, row.angular_a * -impulse);
        b_.apply_impulse(row.linear * impulse, row.angular_b * impulse);
    }

    /// Drives a row to a speed, while its accumulated impulse `total` stays from `least` to `most`. In the warm start,
    /// it only applies `total`.
    void solve_row(const JacobianRow& row, float speed, const SoftConstraint& soft, float& total, float least,
                   float most) {
        if (warm_starting_) {
            apply_impulse(row, total);
            return;
        }
        const float inverse_mass = coupling(row, row);
        if (inverse_mass <= 0) return;
        const float wanted =
            total + soft.mass_scale * (speed - speed_of(row)) / inverse_mass - soft.impulse_scale * total;
        const float before = std::exchange(total, std::clamp(wanted, least, most));
        apply_impulse(row, total - before);
    }

    /// Keeps a row's `value` from `low` to `high`. The limits are speculative: short of one, the value may approach as
    /// fast as just reaches it.
    void solve_limits(const JacobianRow& row, float value, float low, float high, bool has_lower_limit) {
        JointMemory& memory = joint_.memory;
        if (low == high) {
            solve_row(row, soft_.bias_rate * (low - value), soft_, memory.at_low, -large_float, large_float);
            return;
        }
        const auto limit = [&](float error, bool inside, float& total, float least, float most) {
            solve_row(row, inside ? error / substep_ : error * soft_.bias_rate, inside ? SoftConstraint() : soft_,
                      total, least, most);
        };
        if (has_lower_limit) limit(low - value, value > low, memory.at_low, 0, large_float);
        limit(high - value, value < high, memory.at_high, -large_float, 0);
    }

    /// Solves a hinge's motor, its limits and the alignment of its axis. A weld is a hinge about any axis whose angle
    /// is held at 0.
    void solve_hinge(bool welded) {
        const vec3 own_axis = welded ? vec3(0, 0, 1) : glm::normalize(joint_.axis);
        const vec2 range = welded ? vec2(0) : vec2(joint_.low, joint_.high);
        const quat at_rest = b_.rotation * glm::conjugate(joint_.memory.rest);
        const vec3 axis = a_.rotation * own_axis;
        const JacobianRow angle = JacobianRow::turning(-axis);
        const float most = welded ? 0 : joint_.motor_torque * substep_;
        if (most > 0) solve_row(angle, joint_.motor_speed, SoftConstraint(), joint_.memory.motor, -most, most);
        if (welded || range != vec2(0)) {
            const quat swung = glm::conjugate(at_rest) * a_.rotation;
            float value = 2 * math::atan2(glm::dot(vec3(swung.x, swung.y, swung.z), own_axis), swung.w);
            // Of the angles that differ by whole turns, take the one nearest to the range.
            value -= 2 * math::pi * std::round((value - (range.x + range.y) / 2) / (2 * math::pi));
            solve_limits(angle, value, range.x, range.y, true);
        }

        const vec3 across = a_.rotation * perpendicular_to(own_axis);
        const JacobianRow u = JacobianRow::turning(across);
        const JacobianRow v = JacobianRow::turning(glm::cross(axis, across));
        vec2& total = joint_.memory.alignment;
        vec2 impulse = total;
        if (!warm_starting_) {
            const vec3 error = glm::cross(axis, at_rest * own_axis);
            const vec2 excess = vec2(speed_of(u), speed_of(v)) +
                                soft_.bias_rate * vec2(glm::dot(error, u.angular_a), glm::dot(error, v.angular_a));
            const float scale = coupling(u, u) + coupling(v, v);
            if (scale <= 0) return;
            const glm::mat2 inverse_mass =
                glm::mat2(coupling(u, u), coupling(u, v), coupling(u, v), coupling(v, v)) / scale;
            if (glm::determinant(inverse_mass) < 1e-6F) return;
            impulse = -soft_.mass_scale / scale * (glm::inverse(inverse_mass) * excess) - soft_.impulse_scale * total;
            total += impulse;
        }
        apply_impulse(u, impulse.x);
        apply_impulse(v, impulse.y);
    }

    /// The point-to-point constraint: holds the anchors together, along all three axes at once.
    void solve_point() {
        vec3& total = joint_.memory.push;
        vec3 impulse = total;
        if (!warm_starting_) {
            const float scale = a_.solver_body.inverse_mass + b_.solver_body.inverse_mass;
            const mat3 lever_a = cross_matrix(a_.arm);
            const mat3 lever_b = cross_matrix(b_.arm);
            const mat3 inverse_mass = mat3(1) - (lever_a * a_.solver_body.inverse_inertia * lever_a +
                                                 lever_b * b_.solver_body.inverse_inertia * lever_b) /
                                                    scale;
            const vec3 excess = b_.state.velocity + glm::cross(b_.state.spin, b_.arm) - a_.state.velocity -
                                glm::cross(a_.state.spin, a_.arm) + soft_.bias_rate * apart_;
            impulse = -soft_.mass_scale / scale * (glm::inverse(inverse_mass) * excess) - soft_.impulse_scale * total;
            if (!(max_component(glm::abs(impulse)) < large_float)) return;
            total += impulse;
        }
        a_.apply_impulse(-impulse, -glm::cross(a_.arm, impulse));
        b_.apply_impulse(impulse, glm::cross(b_.arm, impulse));
    }

    Joint& joint_;
    Side a_;
    Side b_;
    bool warm_starting_;
    float substep_;
    SoftConstraint soft_;
    /// The offset from the first anchor to the second, as far as the tick has got.
    vec3 apart_;
};

}  // namespace

void solve_joint(const JointConstraint& constraint, const SolverBodies& bodies, SolverPass pass, float substep,
                 bool planar) {
    if (pass != SolverPass::restitution) JointSolver(constraint, bodies, pass, substep, planar).run();
}

}  // namespace shoal::detail
