#include "physics/shapes/entity_pose.hpp"

#include "physics/support/value_or_default.hpp"

namespace shoal::detail {

PoseResolver::PoseResolver(const World& world)
    : parents_(world.lookup<Parent>()),
      positions_(world.lookup<Position>()),
      rotations_(world.lookup<Rotation>()),
      scales_(world.lookup<Scale>()) {}

EntityPose PoseResolver::local_pose(Entity entity) const {
    return {value_or_default(positions_.try_get(entity)).value, value_or_default(rotations_.try_get(entity)).value,
            value_or_default(scales_.try_get(entity)).value};
}

EntityPose PoseResolver::world_pose(Entity entity) const {
    EntityPose pose = local_pose(entity);
    to_world(entity, pose);
    return pose;
}

Entity PoseResolver::to_world(Entity entity, EntityPose& pose) const {
    for (const Parent* link = parents_.try_get(entity); link && link->entity; link = parents_.try_get(entity)) {
        entity = link->entity;
        const EntityPose above = local_pose(entity);
        pose = {above.position + above.rotation * (above.scale * pose.position), above.rotation * pose.rotation,
                above.scale * pose.scale};
    }
    return entity;
}

}  // namespace shoal::detail
