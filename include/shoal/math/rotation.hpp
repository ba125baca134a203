#pragma once

#include <shoal/math/vector.hpp>

/// Portable stand-ins for the GLM functions that call libm, or that give NaN for a degenerate direction.
namespace shoal::math {

/// `v` scaled to length 1, however long or short it is; `fallback` if it is zero or not finite.
vec3 normalize_or(vec3 v, vec3 fallback);

/// The unit vector +z, raised by `pitch` radians and then turned by `yaw` towards +x.
vec3 direction_of(float yaw, float pitch);

/// A turn of `angle` radians about the unit vector `axis`, anticlockwise as seen from its tip.
quat angle_axis(float angle, vec3 axis);

/// The rotation that points +z along `forward` and +y as near to `up` as it can. Neither needs length 1. The result is
/// always a unit quaternion: a zero `forward` counts as +z, and one that is parallel to `up` is reached from the
/// nearest to +z by pitching.
quat look_rotation(vec3 forward, vec3 up = {0, 1, 0});

/// Spherical linear interpolation: turns from `from` (at 0) to `to` (at 1) at a steady rate, by the shorter way.
quat slerp(quat from, quat to, float amount);

}  // namespace shoal::math
