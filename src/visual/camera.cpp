#include <shoal/visual/camera.hpp>

#include <shoal/math.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace shoal {

Camera Camera::flat(float height, vec2 center) {
    Camera camera{
        .target = vec3(center, 0), .yaw = 0, .pitch = 0, .orthographic = true, .control = CameraControl::none};
    camera.distance = height / (2 * math::tan(camera.field_of_view / 2));
    return camera;
}

void Camera::look(vec3 from, vec3 at) {
    const vec3 back = from - at;
    target = at;
    distance = std::max(glm::length(back), 1e-3F);
    yaw = math::atan2(back.x, back.z);
    pitch = math::atan2(back.y, glm::length(vec2(back.x, back.z)));
}

void Camera::fit(const Bounds& box) {
    if (!(box.size() > 0 && box.size() < 1e18F)) return;
    target = (box.low + box.high) / 2.0F;
    distance = glm::distance(box.low, target) / math::sin(field_of_view / 2);
}

void Camera::turn(float yaw_change, float pitch_change) {
    yaw = std::remainder(yaw + yaw_change, 2 * math::pi);
    pitch = std::clamp(pitch + pitch_change, -math::pi / 2, math::pi / 2);
}

void Camera::zoom(float factor) { distance = std::clamp(distance * factor, 1e-3F, 1e8F); }

vec3 Camera::steer(vec2 stick) const {
    stick /= std::max(glm::length(stick), 1.0F);
    return axes()[0] * stick.x - math::direction_of(yaw, 0) * stick.y;
}

mat3 Camera::axes() const {
    const vec3 back = math::direction_of(yaw, pitch);
    const vec3 right(math::cos(yaw), 0, -math::sin(yaw));
    return {right, glm::cross(back, right), back};
}

vec2 Camera::depths() const {
    if (orthographic) {
        const float to = furthest > 0 ? furthest : nearest + 11 * distance;
        return {nearest > 0 ? nearest : -9 * distance, to};
    }
    // A wall that brings the eye in brings the near plane in too, but not so far that depths lose all precision.
    const float scale = std::min(distance, std::max(eye_distance(), 25 * clearance));
    const float from = nearest > 0 ? nearest : std::min(scale, furthest > 0 ? furthest : scale) / 100;
    return {from, furthest > 0 ? furthest : std::max(distance, from) * 1000};
}

mat4 Camera::world_to_clip(float aspect) const {
    const float from = depths().x;
    const float to = depths().y;
    const float slope = math::tan(field_of_view / 2);
    const vec2 half = vec2(aspect, 1) * slope * (orthographic ? distance : from);
    const mat4 lens = orthographic ? glm::ortho(-half.x, half.x, -half.y, half.y, from, to)
                                   : glm::frustum(-half.x, half.x, -half.y, half.y, from, to);
    return lens * glm::translate(mat4(glm::transpose(axes())), -eye());
}

Ray Camera::ray(vec2 point, vec2 size) const {
    const vec2 aside = (2.0F * point - size) / size.y * vec2(1, -1) * math::tan(field_of_view / 2);
    if (orthographic) return {eye() + axes() * vec3(aside * distance, -depths().x), -axes()[2]};
    return {eye(), glm::normalize(axes() * vec3(aside, -1))};
}

vec3 Camera::project(vec3 point, vec2 size) const {
    const vec4 clip = world_to_clip(size.x / size.y) * vec4(point, 1);
    return {(vec2(clip.x, -clip.y) / std::max(std::abs(clip.w), 1e-6F) + 1.0F) * size / 2.0F, clip.w};
}

Status Camera::shoal_validate() const {
    if (!(distance > 0)) return Error{"distance must be over 0"};
    if (!(field_of_view > 0 && field_of_view < math::pi))
        return Error{
            detail::concat({"field_of_view is in radians, and must be between 0 and 3.14, not ", field_of_view})};
    if (!(std::abs(pitch) <= 1.571F))
        return Error{detail::concat({"pitch is in radians, and must be from -1.57 to 1.57, not ", pitch})};
    if (!(nearest >= 0 && (furthest == 0 || furthest > nearest)))
        return Error{"nearest cannot be negative, and furthest must be beyond it, or 0"};
    if (!(trail >= 0 && swing >= 0)) return Error{"trail and swing cannot be negative"};
    if (!(clearance >= 0 && ease_out >= 0 && room >= 0))
        return Error{"clearance, ease_out and room cannot be negative"};
    if (!(sensitivity >= 0 && sensitivity <= 100)) return Error{"sensitivity must be from 0 to 100"};
    return {};
}

}  // namespace shoal
