#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// A position, a rotation and a scale, in world space unless a function says otherwise.
struct EntityPose {
    vec3 position{0};
    quat rotation = no_rotation;
    vec3 scale{1};
};

/// Works out the world poses of entities from their own and their ancestors' components. It does not read LocalToWorld,
/// which is a tick behind.
class PoseResolver {
public:
    explicit PoseResolver(const World& world);

    EntityPose world_pose(Entity entity) const;
    /// Takes an entity's `pose` from its parent's space to the world's, and returns the root of its hierarchy.
    Entity to_world(Entity entity, EntityPose& pose) const;

private:
    EntityPose local_pose(Entity entity) const;

    Lookup<const Parent> parents_;
    Lookup<const Position> positions_;
    Lookup<const Rotation> rotations_;
    Lookup<const Scale> scales_;
};

}  // namespace shoal::detail
