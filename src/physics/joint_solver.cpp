#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include "physics/joints.hpp"

namespace shoal::detail {
namespace {

/// The Jacobian of one scalar constraint: how its value changes with the velocities and the spins of the joint's ends.
struct Freedom {
    vec3 along;
    vec3 about_a;
    vec3 about_b;

    /// The row for how far `b` turns about an axis against `a`.
    static Freedom turning(vec3 axis) { return {vec3(0), axis, axis}; }
};

mat3 cross_matrix(vec3 v) { return {{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}}; }

/// Runs one solver pass on one joint.
class JointSweep {
public:
    JointSweep(const Tether& tether, const Bodies& bodies, Sweep sweep, float substep, bool planar)
        : joint_(*tether.joint),
          a_(tether.a, joint_.anchor_a, bodies),
          b_(tether.b, joint_.anchor_b, bodies),
          warming_(sweep == Sweep::warm),
          substep_(substep),
          soft_(sweep == Sweep::solve ? Softness::of(substep) : Softness()) {
        apart_ = (tether.b.position - tether.a.position) + (b_.motion.shift - a_.motion.shift) + (b_.arm - a_.arm);
        if (planar) apart_.z = a_.arm.z = b_.arm.z = 0;
    }

    void run() {
        if (joint_.kind == JointKind::distance) {
            const vec3 along = math::normalize_or(apart_, {0, 1, 0});
            const vec2 range = joint_.high > 0 ? vec2(joint_.low, joint_.high) : vec2(joint_.memory.length);
            bound({along, glm::cross(a_.arm, along), glm::cross(b_.arm, along)}, glm::length(apart_), range.x, range.y,
                  range.x > 0);
        } else {
            if (joint_.kind != JointKind::ball) hinge(joint_.kind == JointKind::weld);
            pin();
        }
        a_.deliver();
        b_.deliver();
    }

private:
    /// One end of the joint. It works on a copy of the body's state, since other threads read that of a body which is
    /// not dynamic.
    struct Side {
        Side(const Tether::End& end, vec3 anchor, const Bodies& bodies)
            : mover(bodies[end.slot]),
              home(bodies.motions()[end.slot]),
              motion(home),
              rotation(turned(end.rotation, motion.turn)),
              arm(rotation * anchor) {}

        void push(vec3 impulse, vec3 angular) {
            motion.velocity += impulse * mover.inverse_mass;
            motion.spin += mover.inverse_inertia * angular;
        }
        void deliver() const {
            if (mover.dynamic()) home = motion;
        }

        const Mover& mover;
        Motion& home;
        Motion motion;
        quat rotation;
        /// The anchor's offset from the body's origin, in world space.
        vec3 arm;
    };

    float speed_of(const Freedom& freedom) const {
        return glm::dot(freedom.along, b_.motion.velocity - a_.motion.velocity) +
               glm::dot(freedom.about_b, b_.motion.spin) - glm::dot(freedom.about_a, a_.motion.spin);
    }

    /// How much a unit impulse along one row changes the speed of another. For a row with itself, that is the inverse
    /// of its effective mass.
    float coupling(const Freedom& one, const Freedom& other) const {
        return (a_.mover.inverse_mass + b_.mover.inverse_mass) * glm::dot(one.along, other.along) +
               glm::dot(one.about_a, a_.mover.inverse_inertia * other.about_a) +
               glm::dot(one.about_b, b_.mover.inverse_inertia * other.about_b);
    }

    void push(const Freedom& freedom, float impulse) {
        a_.push(freedom.along * -impulse, freedom.about_a * -impulse);
        b_.push(freedom.along * impulse, freedom.about_b * impulse);
    }

    /// Drives a row to a speed, while its accumulated impulse `total` stays from `least` to `most`. In the warm start,
    /// it only applies `total`.
    void steer(const Freedom& freedom, float speed, const Softness& soft, float& total, float least, float most) {
        if (warming_) {
            push(freedom, total);
            return;
        }
        const float mobility = coupling(freedom, freedom);
        if (mobility <= 0) return;
        const float wanted = total + soft.mass_share * (speed - speed_of(freedom)) / mobility - soft.yield * total;
        const float before = std::exchange(total, std::clamp(wanted, least, most));
        push(freedom, total - before);
    }

    /// Keeps a row's `value` from `low` to `high`. The limits are speculative: short of one, the value may approach as
    /// fast as just reaches it.
    void bound(const Freedom& freedom, float value, float low, float high, bool has_floor) {
        JointMemory& memory = joint_.memory;
        if (low == high) {
            steer(freedom, soft_.rate * (low - value), soft_, memory.at_low, -endless, endless);
            return;
        }
        const auto limit = [&](float error, bool inside, float& total, float least, float most) {
            steer(freedom, inside ? error / substep_ : error * soft_.rate, inside ? Softness() : soft_, total, least,
                  most);
        };
        if (has_floor) limit(low - value, value > low, memory.at_low, 0, endless);
        limit(high - value, value < high, memory.at_high, -endless, 0);
    }

    /// Solves a hinge's motor, its limits and the alignment of its axis. A weld is a hinge about any axis whose angle
    /// is held at 0.
    void hinge(bool welded) {
        const vec3 own_axis = welded ? vec3(0, 0, 1) : glm::normalize(joint_.axis);
        const vec2 range = welded ? vec2(0) : vec2(joint_.low, joint_.high);
        const quat at_rest = b_.rotation * glm::conjugate(joint_.memory.rest);
        const vec3 axis = a_.rotation * own_axis;
        const Freedom angle = Freedom::turning(-axis);
        const float most = welded ? 0 : joint_.motor_torque * substep_;
        if (most > 0) steer(angle, joint_.motor_speed, Softness(), joint_.memory.motor, -most, most);
        if (welded || range != vec2(0)) {
            const quat swung = glm::conjugate(at_rest) * a_.rotation;
            float value = 2 * math::atan2(glm::dot(vec3(swung.x, swung.y, swung.z), own_axis), swung.w);
            // Of the angles that differ by whole turns, take the one nearest to the range.
            value -= 2 * math::pi * std::round((value - (range.x + range.y) / 2) / (2 * math::pi));
            bound(angle, value, range.x, range.y, true);
        }

        const vec3 across = a_.rotation * perpendicular_to(own_axis);
        const Freedom u = Freedom::turning(across);
        const Freedom v = Freedom::turning(glm::cross(axis, across));
        vec2& total = joint_.memory.alignment;
        vec2 impulse = total;
        if (!warming_) {
            const vec3 error = glm::cross(axis, at_rest * own_axis);
            const vec2 excess = vec2(speed_of(u), speed_of(v)) +
                                soft_.rate * vec2(glm::dot(error, u.about_a), glm::dot(error, v.about_a));
            const float scale = coupling(u, u) + coupling(v, v);
            if (scale <= 0) return;
            const glm::mat2 mobility =
                glm::mat2(coupling(u, u), coupling(u, v), coupling(u, v), coupling(v, v)) / scale;
            if (glm::determinant(mobility) < 1e-6F) return;
            impulse = -soft_.mass_share / scale * (glm::inverse(mobility) * excess) - soft_.yield * total;
            total += impulse;
        }
        push(u, impulse.x);
        push(v, impulse.y);
    }

    /// The point-to-point constraint: holds the anchors together, along all three axes at once.
    void pin() {
        vec3& total = joint_.memory.push;
        vec3 impulse = total;
        if (!warming_) {
            const float scale = a_.mover.inverse_mass + b_.mover.inverse_mass;
            const mat3 lever_a = cross_matrix(a_.arm);
            const mat3 lever_b = cross_matrix(b_.arm);
            const mat3 mobility =
                mat3(1) -
                (lever_a * a_.mover.inverse_inertia * lever_a + lever_b * b_.mover.inverse_inertia * lever_b) / scale;
            const vec3 excess = b_.motion.velocity + glm::cross(b_.motion.spin, b_.arm) - a_.motion.velocity -
                                glm::cross(a_.motion.spin, a_.arm) + soft_.rate * apart_;
            impulse = -soft_.mass_share / scale * (glm::inverse(mobility) * excess) - soft_.yield * total;
            if (!(largest(glm::abs(impulse)) < endless)) return;
            total += impulse;
        }
        a_.push(-impulse, -glm::cross(a_.arm, impulse));
        b_.push(impulse, glm::cross(b_.arm, impulse));
    }

    Joint& joint_;
    Side a_;
    Side b_;
    bool warming_;
    float substep_;
    Softness soft_;
    /// The offset from the first anchor to the second, as far as the tick has got.
    vec3 apart_;
};

}  // namespace

void sweep_joint(const Tether& tether, const Bodies& bodies, Sweep sweep, float substep, bool planar) {
    if (sweep != Sweep::bounce) JointSweep(tether, bodies, sweep, substep, planar).run();
}

}  // namespace shoal::detail
