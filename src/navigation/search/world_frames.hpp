#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/transform/components.hpp>

#include <map>
#include <optional>

namespace shoal::detail::nav {

/// Places entities in world space as physics does: by their own and their ancestors' Position, Rotation and Scale. It
/// reads a LocalToWorld, which is a tick behind, only of a root that nothing else places. It remembers the ancestors
/// that it has climbed, so it must not be used once one of them has moved.
class WorldFrames {
public:
    explicit WorldFrames(const World& world) : world_(world) {}

    /// The matrix from a living entity's own space to the world's.
    mat4x3 frame_of(Entity entity);
    /// Where an entity is, if it is alive, enabled, placed at all and within `max_coordinate`.
    std::optional<vec3> position_of(Entity entity);

private:
    mat4x3 local_frame(Entity entity) const;

    const World& world_;
    std::map<Entity, mat4x3> ancestors_;
};

}  // namespace shoal::detail::nav
