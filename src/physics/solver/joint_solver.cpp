#include "physics/solver/joint_solver.hpp"

// The joint solver: the constraints of each kind of joint, with one joint in each SIMD lane.
// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solver/joint_solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solver/joint_rows-inl.hpp"
#include "physics/solver/wheel_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

/// A symmetric 3x3 matrix in each lane: `d` has xx, yy and zz, and `m` has yz, xz and xy.
struct WideSymmetric {
    Wide3 d;
    Wide3 m;

    HWY_INLINE Wide3 operator*(const Wide3& v) const {
        return {d.x * v.x + m.z * v.y + m.y * v.z, m.z * v.x + d.y * v.y + m.x * v.z,
                m.y * v.x + m.x * v.y + d.z * v.z};
    }

    /// The vector that this matrix takes to `v`. The matrix is scaled to a trace of 1, so that its determinant stays in
    /// range, and is regularised, since it is singular for bodies that turn only in a plane.
    HWY_INLINE Wide3 solve(const Wide3& v) const {
        constexpr float least = 1e-5F;
        const Wide scale = reciprocal(d.x + d.y + d.z);
        const Wide3 e = d * scale + Wide3{splat(least), splat(least), splat(least)}, n = m * scale;
        const Wide3 x{e.x, n.z, n.y}, y{n.z, e.y, n.x}, z{n.y, n.x, e.z};
        const Wide3 yz = cross(y, z);
        return Wide3{dot(yz, v), dot(cross(z, x), v), dot(cross(x, y), v)} * (scale * reciprocal(dot(x, yz)));
    }
};

/// One SIMD vector of a block's joints, and what each kind does with them.
struct WideJoints : JointRows {
    HWY_INLINE WideJoints(JointBlock& of, LaneRange range, BodyState* states, SolverPass pass,
                          const SolverParameters& parameters, bool may_break)
        : JointRows(of, range, states, pass, parameters, may_break) {}

    HWY_INLINE void solve_distance() {
        const Wide length = wide_sqrt(dot(apart, apart));
        const Wide3 along = apart * reciprocal(length) + Wide3{Wide{}, length > 1e-30F ? Wide{} : splat(1), Wide{}};
        solve_coordinate(linear_row(along, arm_a, arm_b), length);
    }

    /// Solves a hinge's angle, and the alignment of its axis.
    HWY_INLINE void solve_hinge() {
        const Wide3 axis = turn_a(lanes(block.axis_a));
        if (block.parts.limits || block.parts.motor || block.parts.spring) {
            solve_coordinate(angular_row(axis), lanes(block.coordinate) +
                                                    0.5F * dot(turn_a.turn - turn_b.turn, axis + lanes(block.axis_a)));
        }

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
        if (measures) add_to(block.angular_load, u * lanes(block.turning.x) + v * lanes(block.turning.y));
        a.spin = a.spin - a.apply_inverse_inertia(u * x + v * y);
        b.spin = b.spin + b.apply_inverse_inertia(u * x + v * y);
    }

    /// The rail is fixed to the second end, which is pushed where the first anchor is.
    HWY_INLINE void solve_slider() {
        const Wide3 axis = turn_b(lanes(block.axis_b)), u = turn_b(lanes(block.across)), v = cross(axis, u);
        const Wide3 lever_b = arm_b - apart;
        solve_coordinate(linear_row(Wide3{} - axis, arm_a, lever_b), -dot(apart, axis));

        const Wide3 excess = in_plane(a.spin - b.spin + excess_turn() * splat(soft.bias_rate));
        set_torque(block.turning, lanes(block.turning) * splat(1 - soft.impulse_scale) +
                                      inverse_inertia().solve(excess) * splat(soft.mass_scale));

        const Wide endless = splat(large_float);
        for (const auto& [side, total] : {std::pair(&u, &block.push.x), std::pair(&v, &block.push.y)}) {
            solve_row(linear_row(*side, arm_a, lever_b), dot(apart, *side) * -soft.bias_rate,
                      {splat(soft.mass_scale), splat(soft.impulse_scale)}, *total, -endless, endless);
        }
    }

    /// Solves all of a ball joint but its anchors.
    HWY_INLINE void solve_ball() {
        if (block.parts.spring) solve_ball_spring();
        if (block.parts.motor) solve_ball_motor();
        if (!block.parts.limits && !block.parts.cone) return;
        const Wide3 axis_a = turn_a(lanes(block.axis_a)), axis_b = turn_b(lanes(block.axis_b));
        if (block.parts.limits) {
            const Wide3 now = twist_axis(axis_a, axis_b), before = twist_axis(lanes(block.axis_a), lanes(block.axis_b));
            solve_limits(angular_row(now),
                         lanes(block.coordinate) + 0.5F * dot(turn_a.turn - turn_b.turn, now + before));
        }
        if (block.parts.cone) solve_cone(axis_a, axis_b);
    }

    /// The gradient of the twist. It grows without bound as the axes come to oppose each other, so it is cut off there.
    static HWY_INLINE Wide3 twist_axis(const Wide3& axis_a, const Wide3& axis_b) {
        return (axis_a + axis_b) * (1 / wide_max(1 + dot(axis_a, axis_b), splat(0.05F)));
    }

    HWY_INLINE void solve_cone(const Wide3& axis_a, const Wide3& axis_b) {
        const Wide3 normal = cross(axis_b, axis_a);
        const Wide sine = wide_sqrt(dot(normal, normal)), cosine = dot(axis_a, axis_b);
        const Wide cone_sine = lanes(block.cone.sine), cone_cosine = lanes(block.cone.cosine);
        // The sine of the angle that is left to the rim stands for that angle, up to a right angle.
        const Wide left = cone_sine * cosine - cone_cosine * sine;
        const auto is_near = cone_cosine * cosine + cone_sine * sine > 0;
        const Wide error = is_near ? left : cosine > cone_cosine ? splat(1) : splat(-1);
        // In the middle of the cone there is no direction to push in.
        const Wide scale = sine > 1e-6F ? 1 / sine : Wide{};
        solve_limit(angular_row(normal * scale), error, error > 0, block.cone.impulse,
                    cone_cosine > -2 ? splat(-large_float) : Wide{}, Wide{});
    }

    HWY_INLINE void solve_ball_spring() {
        if (!is_relaxing) lanes.put(block.spring.bias, excess_turn() * lanes(block.spring.rate));
        const Wide softness = lanes(block.spring.softness);
        const WideSymmetric give{mobility().d * softness, mobility().m * softness}, own = inverse_inertia();
        const Wide3 impulse = lanes(block.spring.impulse);
        const Wide3 excess = in_plane(a.spin - b.spin + lanes(block.spring.bias) - give * impulse);
        const Wide3 change = WideSymmetric{own.d + give.d, own.m + give.m}.solve(excess);
        set_torque(block.spring.impulse, (impulse + change) * (softness > 0 ? splat(1) : Wide{}));
    }

    /// The motor is friction, or as a servo turns the first end straight to its target.
    HWY_INLINE void solve_ball_motor() {
        Wide3 excess = a.spin - b.spin;
        if (block.parts.servo) {
            const Wide3 error = in_plane(excess_turn());
            const Wide angle = wide_sqrt(dot(error, error));
            const Wide3 axis = error * reciprocal(angle);
            excess = excess + axis * servo_speed(angle, dot(axis, mobility() * axis));
        }
        const Wide3 wanted = lanes(block.turning) + inverse_inertia().solve(in_plane(excess));
        const Wide size = wide_sqrt(dot(wanted, wanted)), limit = lanes(block.motor.limit);
        set_torque(block.turning, wanted * (size > limit ? limit / size : splat(1)));
    }

    /// How far the first end has turned past its target, as far as the tick has got.
    HWY_INLINE Wide3 excess_turn() const { return turn_b(lanes(block.excess_turn)) + (turn_a.turn - turn_b.turn); }
    HWY_INLINE Wide3 in_plane(const Wide3& turn) const { return planar ? Wide3{Wide{}, Wide{}, turn.z} : turn; }
    HWY_INLINE WideSymmetric mobility() const {
        return {lanes(block.mobility.diagonal), lanes(block.mobility.off_diagonal)};
    }
    /// Of both ends together.
    HWY_INLINE WideSymmetric inverse_inertia() const {
        return {lanes(block.a.diagonal) + lanes(block.b.diagonal),
                lanes(block.a.off_diagonal) + lanes(block.b.off_diagonal)};
    }

    /// As `set_impulse`, for an angular impulse about all three axes, which the second end gets and the first loses.
    HWY_INLINE void set_torque(JointBlock::Vectors& total, const Wide3& wanted) {
        Wide3 impulse = lanes(total);
        if (!is_warm_start) {
            const auto is_sane = dot(wanted, wanted) < large_float * large_float;
            lanes.put(total, {is_sane ? wanted.x : Wide{}, is_sane ? wanted.y : Wide{}, is_sane ? wanted.z : Wide{}});
            impulse = lanes(total) - impulse;
        }
        if (measures) add_to(block.angular_load, lanes(total));
        a.spin = a.spin - a.apply_inverse_inertia(impulse);
        b.spin = b.spin + b.apply_inverse_inertia(impulse);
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
        if (measures) add_to(block.linear_load, lanes(block.push));
        a.velocity = a.velocity - impulse * a.inverse_mass();
        b.velocity = b.velocity + impulse * b.inverse_mass();
        a.spin = a.spin - a.apply_inverse_inertia(cross(arm_a, impulse));
        b.spin = b.spin + b.apply_inverse_inertia(cross(arm_b, impulse));
    }
};

/// Plain ball joints, which come in the greatest numbers, have a loop of their own in which all stays in registers.
template <bool is_plain_ball>
HWY_NOINLINE void solve_block(JointBlock& block, BodyState* states, SolverPass pass,
                              const SolverParameters& parameters) {
    for (std::size_t first = 0; first < JointBlock::width && block.sources[first] != JointBlock::none;
         first += wide_lanes) {
        WideJoints joints(block, {first}, states, pass, parameters, !is_plain_ball && block.parts.breaks);
        if (is_plain_ball) {
            joints.solve_point();
        } else if (block.kind == JointKind::distance) {
            joints.solve_distance();
        } else if (block.kind == JointKind::slider) {
            joints.solve_slider();
        } else if (block.kind == wheel_kind) {
            solve_wheel(joints);
        } else {
            block.kind == JointKind::ball ? joints.solve_ball() : joints.solve_hinge();
            joints.solve_point();
        }
        joints.a.store();
        joints.b.store();
    }
}

}  // namespace

void solve_joints(std::span<JointBlock> blocks, BodyState* states, SolverPass pass,
                  const SolverParameters& parameters) {
    for (JointBlock& block : blocks) {
        const bool is_plain_ball = block.kind == JointKind::ball && block.parts == JointParts();
        (is_plain_ball ? solve_block<true> : solve_block<false>)(block, states, pass, parameters);
    }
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
