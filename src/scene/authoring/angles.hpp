#pragma once

#include <shoal/scene/bakers.hpp>

namespace shoal::detail {

/// The rotation that a scene means by its Euler angles: roll first, then pitch, then yaw.
quat rotation_of(const Angles& angles);

}  // namespace shoal::detail
