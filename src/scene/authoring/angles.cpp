#include "scene/authoring/angles.hpp"

#include <shoal/math.hpp>

namespace shoal::detail {

quat rotation_of(const Angles& angles) {
    const auto turn = [](float degrees, vec3 axis) { return math::angle_axis(math::radians(degrees), axis); };
    return turn(angles.yaw, {0, 1, 0}) * turn(angles.pitch, {1, 0, 0}) * turn(angles.roll, {0, 0, 1});
}

}  // namespace shoal::detail
