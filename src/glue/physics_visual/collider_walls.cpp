#include <shoal/physics.hpp>

#include "glue/physics_visual/seams.hpp"

namespace shoal::detail {
namespace {

/// Whether a collider stops the camera. The followed entity's own do not, nor do characters and dynamic bodies, each of
/// which would jerk the camera in as it passed.
bool is_wall(const World& world, Entity entity, Entity followed) {
    while (entity != followed && !world.has<CharacterController>(entity)) {
        if (const auto* const body = world.try_get<Body>(entity)) return body->kinematic;
        const auto* const parent = world.try_get<Parent>(entity);
        if (!parent) return true;
        entity = parent->entity;
    }
    return false;
}

CameraWalls::Sweep sweep_colliders(const World& world, const Camera& camera) {
    const auto* const settings = world.try_singleton<PhysicsSettings>();
    if ((settings && settings->planar) || world.query<With<Collider>>().empty()) return {};
    return [&world, space = std::make_shared<const Space>(world), followed = camera.follows, mask = camera.wall_layers](
               const Ray& ray, float radius, float reach) -> std::optional<CameraWalls::Contact> {
        const auto accepts = [&](Entity entity) { return is_wall(world, entity, followed); };
        if (const Hit near = space->nearest(ray.origin, {.reach = radius, .mask = mask}, accepts))
            return {{near.distance - radius, near.normal}};
        if (const Hit hit = space->cast_sphere(ray, radius, {.reach = reach, .mask = mask}, accepts))
            return {{hit.distance, hit.normal}};
        return std::nullopt;
    };
}

}  // namespace

void attach_collider_walls(CameraWalls& walls) { walls.find = sweep_colliders; }

}  // namespace shoal::detail
