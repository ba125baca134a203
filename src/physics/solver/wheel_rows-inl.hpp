// The constraints of a vehicle's wheel, with one wheel in each SIMD lane. Include it after <hwy/highway.h>; the guard
// lets it in once for each target.
#if defined(SHOAL_PHYSICS_WHEEL_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_PHYSICS_WHEEL_ROWS_INL
#undef SHOAL_PHYSICS_WHEEL_ROWS_INL
#else
#define SHOAL_PHYSICS_WHEEL_ROWS_INL
#endif

#include "physics/solver/joint_rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Solves the suspension along the ground's normal, and returns the impulse with which the wheel presses on the ground.
HWY_INLINE Wide solve_suspension(JointRows& rows, const Wide3& normal, const Wide3& lever_b) {
    // A wheel that meets a high step lifts the body as if the step were no higher than this, and so does not throw it.
    constexpr float deepest = 0.05F;
    JointBlock& block = rows.block;
    const auto row = rows.linear_row(Wide3{} - normal, rows.arm_a, lever_b);
    const Wide extension = wide_max(rows.lanes(block.coordinate) - dot(rows.apart, normal), splat(-deepest));
    const Wide slack = extension - rows.lanes(block.target);
    const Wide push = wide_max(rows.spring_impulse(row, slack), Wide{});
    rows.set_impulse(row, block.spring.impulse.x, slack < 0 ? push : Wide{});
    rows.solve_limit(row, -extension, extension > 0, block.limits.at_low, Wide{}, splat(large_float));
    return rows.lanes(block.spring.impulse.x) + rows.lanes(block.limits.at_low);
}

/// Solves the tyre: it rolls as the engine and the brake let it and does not slide sideways, within the friction
/// circle.
HWY_INLINE void solve_tyre(JointRows& rows, const Wide3& normal, const Wide3& lever_b, Wide pressure) {
    JointBlock& block = rows.block;
    const LaneRange lanes = rows.lanes;
    const Wide3 tilted = rows.turn_a(lanes(block.across));
    const Wide3 left = tilted - normal * dot(tilted, normal);
    const auto forward = rows.linear_row(cross(normal, left), rows.arm_a, lever_b);
    const auto sideways = rows.linear_row(Wide3{} - left, rows.arm_a, lever_b);

    const auto within = [](Wide value, Wide most) HWY_ATTR { return wide_min(wide_max(value, -most), most); };
    const Wide grip = pressure * lanes(block.tyre.friction);
    const Wide drive = lanes(block.tyre.drive), resistance = lanes(block.motor.limit);
    // Neither direction of a rolling wheel asks for more than the grip, so a skid leaves some for the brakes, as with
    // ABS. A locked wheel is pushed straight against its skid.
    const Wide most = resistance < large_float ? grip : resistance;
    const Wide stopping = lanes(block.push.x) - forward.mass * rows.speed_of(forward);
    const Wide x = within(drive + within(stopping - drive, resistance), most);
    const Wide y = within(lanes(block.push.y) - sideways.mass * rows.speed_of(sideways), most);
    const Wide wanted = wide_sqrt(x * x + y * y);
    const Wide share = wanted > grip ? grip / wanted : splat(1);
    rows.set_impulse(forward, block.push.x, x * share);
    rows.set_impulse(sideways, block.push.y, y * share);
}

/// The ground is a plane that is fixed to the second end, and is pushed where the wheel has got to.
HWY_INLINE void solve_wheel(JointRows& rows) {
    const Wide3 normal = rows.turn_b(rows.lanes(rows.block.axis_b)), lever_b = rows.arm_b - rows.apart;
    solve_tyre(rows, normal, lever_b, solve_suspension(rows, normal, lever_b));
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
