#include <shoal/render/camera.hpp>

#include <shoal/math/trig.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace shoal {

void OrbitCamera::turn(float yaw_change, float pitch_change) {
    yaw = std::remainder(yaw + yaw_change, 2 * math::pi);
    pitch = std::clamp(pitch + pitch_change, -1.55F, 1.55F);
}

void OrbitCamera::zoom(float factor) { distance = std::clamp(distance * factor, 1e-3F, 1e8F); }

vec3 OrbitCamera::eye() const {
    const float level = math::cos(pitch);
    return target + distance * vec3(level * math::sin(yaw), math::sin(pitch), level * math::cos(yaw));
}

mat4 OrbitCamera::world_to_clip(float aspect) const {
    return glm::perspective(field_of_view, aspect, distance / 100, distance * 1000) *
           glm::lookAt(eye(), target, vec3(0, 1, 0));
}

}  // namespace shoal
