#include <shoal/visual/render_view.hpp>

#include <shoal/math.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace shoal {
namespace {

/// How many times as wide each cascade is as the next inside it.
constexpr float cascade_ratio = 3;
/// How far the sun's shadow maps reach towards it, in radii of the widest. What is further is flattened to there.
constexpr double reach_towards_sun = 3;

/// The left, right, bottom and top planes of the frustum of a matrix that takes vectors from `origin`.
CullingVolume sides_of(const mat4& to_clip, vec3 origin = vec3(0)) {
    const mat4 rows = glm::transpose(to_clip);
    CullingVolume volume;
    for (const vec4 row : {rows[0], -rows[0], rows[1], -rows[1]}) {
        const vec4 plane = rows[3] + row;
        volume.add({vec3(plane), plane.w - glm::dot(vec3(plane), origin)});
    }
    return volume;
}

vec4 plane_through(vec3 point, vec3 normal) { return {normal, -glm::dot(normal, point)}; }

/// One cascade: a square round `center`, with the depths of the widest, which lies round `target`.
ShadowView cascade_at(const RenderView& view, vec3 center, float radius, vec3 target, float widest) {
    ShadowView cascade{.size = view.shadow_size, .texel = 2 * radius / static_cast<float>(view.shadow_size)};
    const glm::dmat3 to_light = glm::transpose(glm::mat3_cast(math::look_rotation(view.towards_sun)));
    // Texel snapping: the map moves by whole texels, and keeps its size as the camera turns, so that the edges of still
    // shadows do not crawl.
    const auto snapped = [&](vec3 point, double step) {
        return glm::round(to_light * glm::dvec3(point) / step) * step;
    };
    const double half_depth = (reach_towards_sun + 1) / 2 * widest;
    const glm::dvec3 middle(glm::dvec2(snapped(center, 2.0 * radius / view.shadow_size)),
                            snapped(target, 2.0 * widest / view.shadow_size).z + half_depth - widest);
    const glm::dmat4 scale = glm::scale(glm::dmat4(1), 1.0 / glm::dvec3(radius, radius, -half_depth));
    cascade.away_to_clip = glm::translate(scale, to_light * glm::dvec3(view.eye) - middle) * glm::dmat4(to_light);

    // The volume of casters is open towards the sun. What is outside a side of the frustum matters only if its shadow
    // heads inwards.
    cascade.casters = sides_of(cascade.away_to_clip, view.eye);
    cascade.casters.add(plane_through(target - view.towards_sun * (widest + cascade.texel), view.towards_sun));
    for (vec4 plane : view.frustum.planes()) {
        plane.w += 4 * cascade.texel;
        if (glm::dot(vec3(plane), view.towards_sun) >= 0) cascade.casters.add(plane);
    }
    return cascade;
}

}  // namespace

void CullingVolume::add(vec4 plane) {
    SHOAL_REQUIRE(count_ < max_planes, "a CullingVolume has room for ", max_planes, " planes");
    planes_[count_++] = plane / glm::length(vec3(plane));
}

CullingVolume CullingVolume::around(vec4 sphere) {
    CullingVolume cube;
    for (const vec3 axis : {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}) {
        for (const vec3 normal : {axis, -axis}) cube.add(plane_through(vec3(sphere) - normal * sphere.w, normal));
    }
    return cube;
}

bool CullingVolume::touches(vec4 sphere) const {
    return std::ranges::all_of(planes(),
                               [&](vec4 plane) { return glm::dot(plane, vec4(vec3(sphere), 1)) >= -sphere.w; });
}

void CullingVolume::include(vec4 sphere) {
    for (vec4& plane : std::span(planes_).first(count_))
        plane.w = std::max(plane.w, sphere.w - glm::dot(vec3(plane), vec3(sphere)));
}

ShadowView ShadowView::cube_face(vec3 position, float range, int face, int size, vec3 eye) {
    const int axis = face / 2;
    const float sign = face % 2 == 0 ? 1 : -1;
    mat3 axes(0);
    axes[0][(axis + 2) % 3] = sign;
    axes[1][(axis + 1) % 3] = 1;
    axes[2][axis] = -sign;
    const float nearest = range * near_share(range);
    ShadowView view{.away_to_clip = glm::frustum(-nearest, nearest, -nearest, nearest, nearest, range) *
                                    glm::translate(mat4(glm::transpose(axes)), eye - position),
                    .size = size};
    view.casters = sides_of(view.away_to_clip, eye);
    view.casters.add(plane_through(position - axes[2] * range, axes[2]));
    return view;
}

RenderView::RenderView(const Camera& camera, const Environment& environment, const Quality& quality, ivec2 size)
    : world_to_clip(camera.world_to_clip(static_cast<float>(size.x) / static_cast<float>(size.y))),
      frustum(sides_of(world_to_clip)),
      eye(camera.eye()),
      forward(-camera.axes()[2]),
      orthographic(camera.orthographic),
      lod_scale(quality.detail * static_cast<float>(size.y) /
                (2 * math::tan(camera.field_of_view / 2) * (orthographic ? camera.distance : 1))),
      towards_sun(math::normalize_or(environment.towards_sun, {0, 1, 0})),
      shadow_size(std::clamp(quality.shadow_size, 0, 8192)) {
    // The near and far planes come from the camera: taken from the matrix, the far plane would be mostly rounding
    // error.
    const vec2 depths = camera.depths();
    frustum.add(plane_through(eye + forward * depths.x, forward));
    frustum.add(plane_through(eye + forward * depths.y, -forward));

    const float wanted = std::max(environment.shadow_reach * camera.distance, environment.shadow_radius);
    if (!(wanted > 0 && std::isfinite(wanted)) || shadow_size == 0) return;
    // The radius changes in steps, or the edges would crawl all through a zoom.
    const float widest = std::exp2(std::round(8 * std::log2(wanted)) / 8);
    cascades.push_back(cascade_at(*this, camera.target, widest, camera.target, widest));
    shadow_casters = cascades[0].casters;

    // Without perspective nothing is nearer than the rest, so one map serves.
    float radius = widest;
    while (!orthographic && std::cmp_less(cascades.size(), TierFeatures::of(quality.tier).cascades)) {
        radius /= cascade_ratio;
        // A cascade begins at the eye, unless the target is so far away that it would hold only air.
        const float ahead = std::max(0.7F * radius, camera.eye_distance() - 0.3F * radius);
        cascades.push_back(cascade_at(*this, eye + forward * ahead, radius, camera.target, widest));
    }
}

void RenderView::include_casters(vec4 sphere) {
    if (!has_shadows()) shadow_casters = CullingVolume::around(sphere);
    shadow_casters.include(sphere);
}

}  // namespace shoal
