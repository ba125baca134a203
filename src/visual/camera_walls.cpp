#include <shoal/visual/camera_walls.hpp>

#include <shoal/core/detail/glue.hpp>
#include <shoal/math.hpp>

#include <algorithm>
#include <cmath>

namespace shoal {
namespace {

/// The eye never comes nearer to its target than this, since a `room` of 0 means no limit.
constexpr float least_room = 1e-3F;

/// The radius of the sphere about the eye that must be free of walls, with the eye at this distance from the target.
float eye_radius(Camera camera, float room, float aspect) {
    camera.room = room;
    const float slope = math::tan(camera.field_of_view / 2);
    const float near_corner = camera.depths().x * std::sqrt(1 + slope * slope * (1 + aspect * aspect));
    return std::max(camera.clearance, near_corner);
}

/// Pushes a sphere out of the walls that it is in, as one at the feet of a model is in the floor.
vec3 out_of_walls(const CameraWalls::Sweep& sweep, vec3 center, float radius) {
    constexpr int max_pushes = 4;
    for (int push = 0; push < max_pushes; ++push) {
        const std::optional<CameraWalls::Contact> wall = sweep({center, {0, 1, 0}}, radius, 0);
        if (!wall) break;
        center += wall->normal * (0.01F * radius - wall->distance);
    }
    return center;
}

float free_way(const CameraWalls::Sweep& sweep, const Ray& ray, float radius, float reach) {
    const std::optional<CameraWalls::Contact> wall = sweep(ray, radius, reach);
    return wall ? std::max(wall->distance, 0.0F) : reach;
}

/// How far from its target the eye can be.
float free_distance(const CameraWalls::Sweep& sweep, const Camera& camera, float radius, float aspect) {
    const vec3 back = camera.axes()[2];
    const float distance = free_way(sweep, {camera.target, back}, radius, camera.distance);
    const float wider = eye_radius(camera, std::max(distance, least_room), aspect);
    if (wider <= radius) return distance;
    // The near plane of a distant eye is larger, in proportion. A wider sphere sets out from where that starts to
    // count.
    const float start = distance * radius / wider;
    return start + free_way(sweep, {camera.target + back * start, back}, wider, distance - start);
}

}  // namespace

CameraWalls CameraWalls::linked() {
    CameraWalls walls;
    detail::Glue::attach_all(walls);
    return walls;
}

void CameraWalls::keep_out(Camera& camera, const World& world, vec3 anchor, float aspect, float seconds) const {
    const Sweep sweep = find && camera.clearance > 0 && !camera.orthographic ? find(world, camera) : Sweep();
    if (!sweep) {
        camera.room = 0;
        return;
    }
    // The target trails the anchor and lies beside it, so it may be in a wall itself. It keeps a little more clearance
    // than the eye, whose sweep thus starts in the open.
    const float radius = eye_radius(camera, least_room, aspect);
    const float target_radius = 1.05F * radius;
    anchor = out_of_walls(sweep, anchor, target_radius);
    const Ray to_target{anchor, math::normalize_or(camera.target - anchor, {0, 1, 0})};
    const float span = glm::distance(anchor, camera.target);
    if (const float way = free_way(sweep, to_target, target_radius, span); way < span)
        camera.target = anchor + to_target.direction * way;

    // The eye comes in at once, and eases out.
    const float free = free_distance(sweep, camera, radius, aspect);
    const float before = camera.eye_distance();
    const float lag = camera.ease_out > 0 ? std::exp(-seconds / camera.ease_out) : 0;
    const float room = free - std::max(free - before, 0.0F) * lag;
    const bool is_back = free >= camera.distance && room > 0.999F * camera.distance;
    camera.room = is_back ? 0 : std::max(room, least_room);
}

}  // namespace shoal
