#include "physics/solver/joint_solver.hpp"

// The joint solver: anchors, axes, limits and motors, with one joint in each SIMD lane.
// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solver/joint_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solver/wide_bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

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
struct JacobianRow {
    Wide3 linear;
    Wide3 angular_a;
    Wide3 angular_b;
};

/// A SoftConstraint in each lane.
struct WideSoftness {
    Wide mass_scale;
    Wide impulse_scale;
};

/// One SIMD vector of a block's joints with their bodies, and the solver's operations on them.
struct WideJoints {
    HWY_INLINE WideJoints(JointBlock& of, LaneRange range, BodyState* states, SolverPass pass,
                          const SolverParameters& parameters)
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
          is_warm_start(pass == SolverPass::warm_start) {
        if (parameters.planar) apart.z = arm_a.z = arm_b.z = Wide{};
    }

    HWY_INLINE Wide speed_of(const JacobianRow& row) const {
        return dot(row.linear, b.velocity - a.velocity) + (dot(row.angular_b, b.spin) - dot(row.angular_a, a.spin));
    }

    /// Drives a row to a speed, while its accumulated impulse stays from `least` to `most`. In the warm start, it only
    /// applies that impulse.
    void solve_row(const JacobianRow& row, const Wide& speed, const WideSoftness& softness, JointBlock::Scalars& total,
                   const Wide& least, const Wide& most) {
        const Wide3 spin_a = a.apply_inverse_inertia(row.angular_a), spin_b = b.apply_inverse_inertia(row.angular_b);
        Wide impulse = lanes(total);
        if (!is_warm_start) {
            const Wide mass = reciprocal((a.inverse_mass() + b.inverse_mass()) * dot(row.linear, row.linear) +
                                         dot(row.angular_a, spin_a) + dot(row.angular_b, spin_b));
            const Wide wanted =
                impulse + softness.mass_scale * mass * (speed - speed_of(row)) - softness.impulse_scale * impulse;
            lanes.put(total, wide_min(wide_max(wanted, least), most));
            impulse = lanes(total) - impulse;
        }
        a.velocity = a.velocity - row.linear * (a.inverse_mass() * impulse);
        b.velocity = b.velocity + row.linear * (b.inverse_mass() * impulse);
        a.spin = a.spin - spin_a * impulse;
        b.spin = b.spin + spin_b * impulse;
    }

    /// Keeps a row's `value` within the block's limits. They are speculative: short of one, the value may approach as
    /// fast as just reaches it.
    HWY_INLINE void solve_limits(const JacobianRow& row, Wide value) {
        const Wide low = lanes(block.low), high = lanes(block.high), endless = splat(large_float);
        const auto limit = [&](Wide error, auto inside, JointBlock::Scalars& total, Wide least, Wide most) HWY_ATTR {
            solve_row(row, error * (inside ? splat(1 / substep) : splat(soft.bias_rate)),
                      {inside ? splat(1) : splat(soft.mass_scale), inside ? Wide{} : splat(soft.impulse_scale)}, total,
                      least, most);
        };
        limit(low - value, (value > low) & (low != high), block.at_low, low == high ? -endless : Wide{},
              low > -endless ? endless : Wide{});
        limit(high - value, value < high, block.at_high, ((low != high) & (high < endless)) ? -endless : Wide{},
              Wide{});
    }

    HWY_INLINE void solve_distance() {
        const Wide length = wide_sqrt(dot(apart, apart));
        const Wide3 along = apart * reciprocal(length) + Wide3{Wide{}, length > 1e-30F ? Wide{} : splat(1), Wide{}};
        solve_limits({along, cross(arm_a, along), cross(arm_b, along)}, length);
    }

    /// Solves a hinge's motor, its limits and the alignment of its axis.
    HWY_INLINE void solve_hinge() {
        const Wide3 axis = turn_a(lanes(block.axis_a));
        const Wide3 backward = Wide3{} - axis;
        const JacobianRow angle{{}, backward, backward};
        if (block.has_motor)
            solve_row(angle, lanes(block.motor_speed), {splat(1), Wide{}}, block.turning.z, -lanes(block.motor_limit),
                      lanes(block.motor_limit));
        if (block.has_limits)
            solve_limits(angle, lanes(block.angle) + 0.5F * dot(turn_a.turn - turn_b.turn, axis + lanes(block.axis_a)));

        const Wide3 u = turn_a(lanes(block.across)), v = cross(axis, u);
        Wide x = lanes(block.turning.x), y = lanes(block.turning.y);
        if (!is_warm_start) {
            const Wide3 excess = b.spin - a.spin + cross(axis, turn_b(lanes(block.axis_b))) * splat(soft.bias_rate);
            const Wide3 by_u = a.apply_inverse_inertia(u) + b.apply_inverse_inertia(u);
            const Wide3 by_v = a.apply_inverse_inertia(v) + b.apply_inverse_inertia(v);
            // The matrix is scaled to a trace of 1, so that its determinant tells whether the ends can turn at all.
            const Wide scale = reciprocal(dot(u, by_u) + dot(v, by_v));
            const Wide uu = dot(u, by_u) * scale, uv = dot(u, by_v) * scale, vv = dot(v, by_v) * scale;
            const Wide determinant = uu * vv - uv * uv;
            const Wide mass = determinant > 1e-6F ? -soft.mass_scale * scale / determinant : Wide{};
            x = mass * (vv * dot(excess, u) - uv * dot(excess, v)) - soft.impulse_scale * x;
            y = mass * (uu * dot(excess, v) - uv * dot(excess, u)) - soft.impulse_scale * y;
            lanes.put(block.turning.x, lanes(block.turning.x) + x);
            lanes.put(block.turning.y, lanes(block.turning.y) + y);
        }
        a.spin = a.spin - a.apply_inverse_inertia(u * x + v * y);
        b.spin = b.spin + b.apply_inverse_inertia(u * x + v * y);
    }

    /// Adds how an impulse at `arm` moves that point through a body's spin, to the columns of a symmetric matrix.
    static HWY_INLINE void add_leverage(const WideBodies& body, const Wide3& arm, Wide3& diagonal,
                                        Wide3& off_diagonal) {
        const Wide3 d = body.lanes(body.side.diagonal), m = body.lanes(body.side.off_diagonal);
        const Wide xx = arm.x * arm.x, yy = arm.y * arm.y, zz = arm.z * arm.z;
        const Wide yz = arm.y * arm.z, xz = arm.x * arm.z, xy = arm.x * arm.y;
        diagonal = diagonal + Wide3{d.y * zz + d.z * yy - 2 * m.x * yz, d.x * zz + d.z * xx - 2 * m.y * xz,
                                    d.x * yy + d.y * xx - 2 * m.z * xy};
        off_diagonal =
            off_diagonal + Wide3{m.y * xy + m.z * xz - m.x * xx - d.x * yz, m.x * xy + m.z * yz - m.y * yy - d.y * xz,
                                 m.x * xz + m.y * yz - m.z * zz - d.z * xy};
    }

    /// The point-to-point constraint: holds the anchors together, along all three axes at once.
    HWY_INLINE void solve_point() {
        Wide3 impulse = lanes(block.push);
        if (!is_warm_start) {
            Wide3 d{}, m{};
            add_leverage(a, arm_a, d, m);
            add_leverage(b, arm_b, d, m);
            // The matrix is scaled by the mass, so that its determinant stays in range.
            const Wide mass = reciprocal(a.inverse_mass() + b.inverse_mass());
            d = d * mass + Wide3{splat(1), splat(1), splat(1)};
            m = m * mass;
            const Wide3 x{d.x, m.z, m.y}, y{m.z, d.y, m.x}, z{m.y, m.x, d.z};
            const Wide3 yz = cross(y, z);
            const Wide3 excess =
                b.velocity + cross(b.spin, arm_b) - a.velocity - cross(a.spin, arm_a) + apart * splat(soft.bias_rate);
            const Wide3 solved{dot(yz, excess), dot(cross(z, x), excess), dot(cross(x, y), excess)};
            const Wide3 change = solved * (-soft.mass_scale * mass / dot(x, yz)) - impulse * splat(soft.impulse_scale);
            const auto is_sane = dot(change, change) < large_float * large_float;
            const Wide3 before = impulse;
            impulse = {is_sane ? change.x : Wide{}, is_sane ? change.y : Wide{}, is_sane ? change.z : Wide{}};
            lanes.put(block.push, before + impulse);
        }
        a.velocity = a.velocity - impulse * a.inverse_mass();
        b.velocity = b.velocity + impulse * b.inverse_mass();
        a.spin = a.spin - a.apply_inverse_inertia(cross(arm_a, impulse));
        b.spin = b.spin + b.apply_inverse_inertia(cross(arm_b, impulse));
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
};

/// Ball joints, which come in the greatest numbers, have a loop of their own in which all stays in registers.
template <bool is_ball>
HWY_NOINLINE void solve_block(JointBlock& block, BodyState* states, SolverPass pass,
                              const SolverParameters& parameters) {
    for (std::size_t first = 0; first < JointBlock::width && block.sources[first] != JointBlock::none;
         first += wide_lanes) {
        WideJoints joints(block, {first}, states, pass, parameters);
        if (!is_ball && block.kind == JointKind::distance) {
            joints.solve_distance();
        } else {
            if constexpr (!is_ball) joints.solve_hinge();
            joints.solve_point();
        }
        joints.a.store();
        joints.b.store();
    }
}

}  // namespace

void solve_joints(std::span<JointBlock> blocks, BodyState* states, SolverPass pass,
                  const SolverParameters& parameters) {
    for (JointBlock& block : blocks)
        (block.kind == JointKind::ball ? solve_block<true> : solve_block<false>)(block, states, pass, parameters);
}

void gather_masses(std::span<JointBlock> blocks, const SolverBodies& bodies) {
    for (JointBlock& block : blocks) {
        for (std::size_t first = 0; first < JointBlock::width; first += wide_lanes) {
            for (JointBlock::Side* side : {&block.a, &block.b}) prepare_side(*side, {first}, bodies);
        }
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(solve_joints);
HWY_EXPORT(gather_masses);

void solve_joints(SimdTarget simd, std::span<JointBlock> blocks, BodyState* states, SolverPass pass,
                  const SolverParameters& parameters) {
    SHOAL_SIMD_DISPATCH(simd, solve_joints)(blocks, states, pass, parameters);
}

void gather_masses(SimdTarget simd, std::span<JointBlock> blocks, const SolverBodies& bodies) {
    SHOAL_SIMD_DISPATCH(simd, gather_masses)(blocks, bodies);
}

}  // namespace shoal::detail
#endif
