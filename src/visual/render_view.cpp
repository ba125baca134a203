#include <shoal/visual/render_view.hpp>

#include <shoal/math.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace shoal {
namespace {

constexpr int max_shadow_size = 8192;

/// The left, right, bottom and top planes of the frustum of a view-projection matrix.
CullingVolume sides_of(const mat4& world_to_clip) {
    const mat4 rows = glm::transpose(world_to_clip);
    CullingVolume volume;
    for (const vec4 row : {rows[0], -rows[0], rows[1], -rows[1]}) volume.add(rows[3] + row);
    return volume;
}

vec4 plane_through(vec3 point, vec3 normal) { return {normal, -glm::dot(normal, point)}; }

}  // namespace

Status Quality::shoal_validate() const {
    if (samples < 0 || samples > 16) return Error{"samples must be from 0 to 16"};
    if (shadow_size < 0 || shadow_size > max_shadow_size) return Error{"shadow_size must be from 0 to 8192"};
    if (!(detail > 0)) return Error{"detail must be over 0"};
    return {};
}

void CullingVolume::add(vec4 plane) {
    SHOAL_REQUIRE(count_ < max_planes, "a CullingVolume has room for ", max_planes, " planes");
    planes_[count_++] = plane / glm::length(vec3(plane));
}

RenderView::RenderView(const Camera& camera, const Environment& environment, const Quality& quality, ivec2 size)
    : world_to_clip(camera.world_to_clip(static_cast<float>(size.x) / static_cast<float>(size.y))),
      frustum(sides_of(world_to_clip)),
      eye(camera.eye()),
      forward(-camera.axes()[2]),
      orthographic(camera.orthographic),
      lod_scale(quality.detail * static_cast<float>(size.y) /
                (2 * math::tan(camera.field_of_view / 2) * (orthographic ? camera.distance : 1))),
      towards_sun(math::normalize_or(environment.towards_sun, {0, 1, 0})) {
    // The near and far planes come from the camera: taken from the matrix, the far plane would be mostly rounding
    // error.
    const vec2 depths = camera.depths();
    frustum.add(plane_through(eye + forward * depths.x, forward));
    frustum.add(plane_through(eye + forward * depths.y, -forward));

    const float radius = std::max(environment.shadow_reach * camera.distance, environment.shadow_radius);
    if (!(radius > 0) || quality.shadow_size < 1) return;
    shadow_size = std::min(quality.shadow_size, max_shadow_size);
    shadow_texel = 2 * radius / static_cast<float>(shadow_size);

    // Texel snapping: the shadow map moves by whole texels, so that the edges of still shadows do not shimmer.
    const mat3 to_light = glm::transpose(glm::mat3_cast(math::look_rotation(towards_sun)));
    const vec3 middle = glm::round(to_light * camera.target / shadow_texel) * shadow_texel;
    world_to_shadow = glm::translate(glm::scale(mat4(1), vec3(1, 1, -1) / radius), -middle) * mat4(to_light);

    // The volume of shadow casters is open towards the sun. What is outside a side of the frustum matters only if its
    // shadow heads inwards.
    shadow_casters = sides_of(world_to_shadow);
    shadow_casters.add(plane_through(camera.target - towards_sun * (radius + shadow_texel), towards_sun));
    for (vec4 plane : frustum.planes()) {
        plane.w += 4 * shadow_texel;
        if (glm::dot(vec3(plane), towards_sun) >= 0) shadow_casters.add(plane);
    }
}

}  // namespace shoal
