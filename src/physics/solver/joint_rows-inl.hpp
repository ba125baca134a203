// The scalar constraints (rows) that all kinds of joint are made of: limits, motors and springs, with one joint in each
// SIMD lane. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_PHYSICS_JOINT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_PHYSICS_JOINT_ROWS_INL
#undef SHOAL_PHYSICS_JOINT_ROWS_INL
#else
#define SHOAL_PHYSICS_JOINT_ROWS_INL
#endif

#include "physics/solver/joint_solver.hpp"
#include "physics/solver/wide_bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// A rotation vector in each lane, ready to turn vectors by Rodrigues' formula.
struct WideTurn {
    HWY_INLINE explicit WideTurn(const Wide3& rotation_vector) : turn(rotation_vector) {
        // Taylor series, which hold to a little over half a turn. Past that, the result only has to stay bounded.
        const Wide squared = dot(turn, turn);
        const Wide s = wide_min(squared, splat(12));
        const Wide shrink = 12 / wide_max(squared, splat(12));
        sine = (1 - s * (1.0F / 6 -
                         s * (1.0F / 120 - s * (1.0F / 5040 - s * (1.0F / 362880 - s * (1.0F / 39916800.0F)))))) *
               shrink;
        versine =
            (0.5F - s * (1.0F / 24 -
                         s * (1.0F / 720 - s * (1.0F / 40320 - s * (1.0F / 3628800 - s * (1.0F / 479001600.0F)))))) *
            shrink;
    }

    HWY_INLINE Wide3 operator()(const Wide3& v) const {
        const Wide3 side = cross(turn, v);
        return v + side * sine + cross(turn, side) * versine;
    }

    Wide3 turn;
    /// The sine of the angle over the angle, and one less its cosine over its square.
    Wide sine;
    Wide versine;
};

/// The Jacobian of one scalar constraint: how its value changes with the velocities and the spins of the joint's ends.
/// The value of one that is not `linear` is an angle.
template <bool linear>
struct JacobianRow {
    Wide3 direction;
    Wide3 angular_a;
    Wide3 angular_b;
    /// The spin that a unit of impulse gives each end, and the speed that it gives the row.
    Wide3 spin_a;
    Wide3 spin_b;
    Wide inverse_mass;
    Wide mass;
};

/// A SoftConstraint in each lane.
struct WideSoftness {
    Wide mass_scale;
    Wide impulse_scale;
};

/// One SIMD vector of a block's joints with their bodies, and the operations on single rows.
struct JointRows {
    HWY_INLINE JointRows(JointBlock& of, LaneRange range, BodyState* states, SolverPass pass,
                         const SolverParameters& parameters, bool may_break)
        : block(of),
          lanes(range),
          a(of.a, range, states),
          b(of.b, range, states),
          turn_a(a.read(offsetof(BodyState, delta_rotation))),
          turn_b(b.read(offsetof(BodyState, delta_rotation))),
          arm_a(turn_a(range(of.a.anchor))),
          arm_b(turn_b(range(of.b.anchor))),
          apart(range(of.apart) +
                (b.read(offsetof(BodyState, delta_position)) - a.read(offsetof(BodyState, delta_position))) +
                (arm_b - arm_a)),
          soft(pass == SolverPass::solve ? parameters.soft : SoftConstraint()),
          substep(parameters.substep),
          is_warm_start(pass == SolverPass::warm_start),
          is_relaxing(pass == SolverPass::relax),
          measures(may_break && is_relaxing),
          planar(parameters.planar) {
        if (planar) apart.z = arm_a.z = arm_b.z = Wide{};
    }

    /// The row of how far a point of the second end lies from one of the first, along a unit vector. The points are at
    /// these offsets from their bodies.
    HWY_INLINE JacobianRow<true> linear_row(const Wide3& direction, const Wide3& from, const Wide3& to) const {
        const Wide3 angular_a = cross(from, direction), angular_b = cross(to, direction);
        const Wide3 spin_a = a.apply_inverse_inertia(angular_a), spin_b = b.apply_inverse_inertia(angular_b);
        const Wide inverse_mass = (a.inverse_mass() + b.inverse_mass()) * dot(direction, direction) +
                                  dot(angular_a, spin_a) + dot(angular_b, spin_b);
        return {direction, angular_a, angular_b, spin_a, spin_b, inverse_mass, reciprocal(inverse_mass)};
    }

    /// The row of how far the first end has turned against the second about an axis.
    HWY_INLINE JacobianRow<false> angular_row(const Wide3& axis) const {
        const Wide3 backward = Wide3{} - axis;
        const Wide3 spin_a = a.apply_inverse_inertia(backward), spin_b = b.apply_inverse_inertia(backward);
        const Wide inverse_mass = dot(backward, spin_a) + dot(backward, spin_b);
        return {Wide3{}, backward, backward, spin_a, spin_b, inverse_mass, reciprocal(inverse_mass)};
    }

    template <bool linear>
    HWY_INLINE Wide speed_of(const JacobianRow<linear>& row) const {
        const Wide turning = dot(row.angular_b, b.spin) - dot(row.angular_a, a.spin);
        return linear ? dot(row.direction, b.velocity - a.velocity) + turning : turning;
    }

    HWY_INLINE void add_to(JointBlock::Vectors& sum, const Wide3& value) const { lanes.put(sum, lanes(sum) + value); }

    /// Makes `wanted` a row's accumulated impulse, and applies the change. The warm start instead applies all of it.
    template <bool linear>
    HWY_INLINE void set_impulse(const JacobianRow<linear>& row, JointBlock::Scalars& total, const Wide& wanted) {
        Wide impulse = lanes(total);
        if (!is_warm_start) {
            lanes.put(total, wanted);
            impulse = wanted - impulse;
        }
        if (measures)
            add_to(linear ? block.linear_load : block.angular_load, (linear ? row.direction : row.angular_b) * wanted);
        if constexpr (linear) {
            a.velocity = a.velocity - row.direction * (a.inverse_mass() * impulse);
            b.velocity = b.velocity + row.direction * (b.inverse_mass() * impulse);
        }
        a.spin = a.spin - row.spin_a * impulse;
        b.spin = b.spin + row.spin_b * impulse;
    }

    /// Drives a row to a speed, while its accumulated impulse stays from `least` to `most`.
    template <bool linear>
    HWY_INLINE void solve_row(const JacobianRow<linear>& row, const Wide& speed, const WideSoftness& softness,
                              JointBlock::Scalars& total, const Wide& least, const Wide& most) {
        const Wide impulse = lanes(total);
        const Wide wanted =
            impulse + softness.mass_scale * row.mass * (speed - speed_of(row)) - softness.impulse_scale * impulse;
        set_impulse(row, total, wide_min(wide_max(wanted, least), most));
    }

    /// One limit, which is `error` from a row's value. It is speculative: in the lanes that are `inside`, the value may
    /// approach as fast as just reaches it.
    template <bool linear, class Mask>
    HWY_INLINE void solve_limit(const JacobianRow<linear>& row, Wide error, Mask inside, JointBlock::Scalars& total,
                                Wide least, Wide most) {
        solve_row(row, error * (inside ? splat(1 / substep) : splat(soft.bias_rate)),
                  {inside ? splat(1) : splat(soft.mass_scale), inside ? Wide{} : splat(soft.impulse_scale)}, total,
                  least, most);
    }

    /// Keeps a row's `value` within the block's limits.
    template <bool linear>
    HWY_INLINE void solve_limits(const JacobianRow<linear>& row, Wide value) {
        const Wide low = lanes(block.limits.low), high = lanes(block.limits.high), endless = splat(large_float);
        solve_limit(row, low - value, (value > low) & (low != high), block.limits.at_low,
                    low == high ? -endless : Wide{}, low > -endless ? endless : Wide{});
        solve_limit(row, high - value, value < high, block.limits.at_high,
                    ((low != high) & (high < endless)) ? -endless : Wide{}, Wide{});
    }

    /// The accumulated impulse that the block's spring wants for a row whose value is `error` past its target. Relaxing
    /// solves the same equation again: with the new error it would damp the spring a second time.
    template <bool linear>
    HWY_INLINE Wide spring_impulse(const JacobianRow<linear>& row, Wide error) {
        if (!is_relaxing) lanes.put(block.spring.bias.x, error * lanes(block.spring.rate));
        const Wide impulse = lanes(block.spring.impulse.x);
        const Wide give = lanes(block.spring.softness) * lanes(block.mobility.diagonal.x);
        const Wide excess = speed_of(row) + lanes(block.spring.bias.x) + give * impulse;
        return give > 0 ? impulse - excess * reciprocal(row.inverse_mass + give) : Wide{};
    }

    /// How fast a servo goes towards a target that is `distance` away. So as not to overshoot, it is no faster than it
    /// can stop from with half its strength, which leaves the other half for a load.
    HWY_INLINE Wide servo_speed(Wide distance, Wide mobility) const {
        const Wide stoppable = wide_sqrt(wide_max(lanes(block.motor.limit) * mobility * distance / substep, Wide{}));
        return wide_min(wide_min(distance * lanes(block.motor.servo_rate), stoppable), lanes(block.motor.speed));
    }

    /// Solves the spring, the motor and the limits of a joint's coordinate. Those that come later win.
    template <bool linear>
    HWY_INLINE void solve_coordinate(const JacobianRow<linear>& row, Wide value) {
        if (block.parts.spring)
            set_impulse(row, block.spring.impulse.x, spring_impulse(row, value - lanes(block.target)));
        if (block.parts.motor) {
            Wide speed = lanes(block.motor.speed);
            if (block.parts.servo) {
                const Wide error = value - lanes(block.target);
                const Wide approach = servo_speed(wide_max(error, -error), lanes(block.mobility.diagonal.x));
                speed = lanes(block.motor.servo_rate) > 0 ? (error > 0 ? -approach : approach) : speed;
            }
            const Wide limit = lanes(block.motor.limit);
            solve_row(row, speed, {splat(1), Wide{}}, block.motor.impulse, -limit, limit);
        }
        if (block.parts.limits) solve_limits(row, value);
    }

    JointBlock& block;
    LaneRange lanes;
    WideBodies a;
    WideBodies b;
    WideTurn turn_a;
    WideTurn turn_b;
    /// The anchors' offsets from their bodies' origins, and the offset from the first anchor to the second, as far as
    /// the tick has got.
    Wide3 arm_a;
    Wide3 arm_b;
    Wide3 apart;
    SoftConstraint soft;
    float substep;
    bool is_warm_start;
    bool is_relaxing;
    /// Whether this pass adds the accumulated impulses to the block's loads.
    bool measures;
    bool planar;
};

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
