#include <shoal/math/rotation.hpp>

#include <shoal/math/trig.hpp>

#include <cmath>

namespace shoal::math {

vec3 normalize_or(vec3 v, vec3 fallback) {
    // The square of any float fits in a double.
    const glm::dvec3 wide(v);
    const double length = glm::length(wide);
    return length > 0 && std::isfinite(length) ? vec3(wide / length) : fallback;
}

vec3 direction_of(float yaw, float pitch) {
    const float level = cos(pitch);
    return {sin(yaw) * level, sin(pitch), cos(yaw) * level};
}

quat angle_axis(float angle, vec3 axis) { return {cos(angle / 2), axis * sin(angle / 2)}; }

quat look_rotation(vec3 forward, vec3 up) {
    forward = normalize_or(forward, {0, 0, 1});
    up = normalize_or(up, {0, 1, 0});
    vec3 side = glm::cross(up, forward);
    if (glm::dot(side, side) < 1e-12F) side = glm::cross(up, vec3(0, 0, 1));
    if (glm::dot(side, side) < 1e-12F) side = {1, 0, 0};
    // When `up` and `forward` are nearly parallel, rounding leaves `side` well off square, so the basis is made again
    // from `top`.
    const vec3 top = normalize_or(glm::cross(forward, side), up);
    return glm::normalize(glm::quat_cast(mat3(glm::cross(top, forward), top, forward)));
}

quat slerp(quat from, quat to, float amount) {
    if (glm::dot(from, to) < 0) to = -to;
    const float angle = acos(glm::dot(from, to));
    if (angle < 1e-3F) return glm::normalize(from * (1 - amount) + to * amount);
    return glm::normalize(from * sin((1 - amount) * angle) + to * sin(amount * angle));
}

}  // namespace shoal::math
