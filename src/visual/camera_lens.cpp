#include <shoal/visual/camera_lens.hpp>

#include <shoal/ecs/world.hpp>
#include <shoal/math.hpp>
#include <shoal/transform/components.hpp>

namespace shoal {

Status CameraLens::shoal_validate() const {
    if (!(height >= 0 && std::isfinite(height))) return Error{"height must be finite, and 0 or more"};
    return Camera{.field_of_view = field_of_view, .nearest = nearest, .furthest = furthest}.shoal_validate();
}

Status look_through(Camera& camera, const World& world, Entity entity) {
    const auto* const lens = world.try_get<CameraLens>(entity);
    const auto* const matrix = world.try_get<LocalToWorld>(entity);
    if (!lens || !matrix) {
        return Error{detail::concat({"entity ", entity.index, ":", entity.generation,
                                     " needs a CameraLens and a LocalToWorld to be looked through"})};
    }
    if (Status valid = lens->shoal_validate(); !valid) return valid;
    const vec3 back = glm::normalize(matrix->value[2]);
    const vec3 eye = matrix->value[3];
    if (!std::isfinite(glm::dot(back, eye))) return Error{"the camera's LocalToWorld is flat or not finite"};

    camera.field_of_view = lens->field_of_view;
    camera.orthographic = lens->height > 0;
    camera.nearest = lens->nearest;
    camera.furthest = lens->furthest;
    camera.room = 0;
    if (camera.orthographic) camera.distance = lens->height / (2 * math::tan(lens->field_of_view / 2));
    // Straight up or down, only the right-hand axis tells which way the picture is turned.
    const float level = glm::length(vec2(back.x, back.z));
    const vec3 right = matrix->value[0];
    camera.yaw = level > 1e-3F ? math::atan2(back.x, back.z) : math::atan2(-right.z, right.x);
    camera.pitch = math::atan2(back.y, level);
    camera.target = eye - camera.distance * camera.axes()[2];
    return {};
}

}  // namespace shoal
