#pragma once

#include <shoal/math/vector.hpp>
#include <shoal/scene/bakers.hpp>

namespace shoal::detail {

/// Converts a scene's Euler angles, in degrees, to a quaternion that applies roll first, then pitch, then yaw.
quat rotation_of(const Angles& angles);

}  // namespace shoal::detail
