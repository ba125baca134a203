#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/transform/components.hpp>

#include <optional>

namespace shoal::detail {

/// A position, a rotation and a scale, in world space unless a function says otherwise.
struct EntityPose {
    vec3 position{0};
    quat rotation = no_rotation;
    vec3 scale{1};
};

/// All that places an entity relative to its parent. It consists of 32-bit words, for `same_bits`.
struct LocalFrame {
    enum Flags : std::uint8_t {
        has_body = 1,
        has_matrix = 2,
        /// The entity is a root with no Position, Rotation or Scale, so `matrix` places it.
        by_matrix = 4
    };

    Entity parent;
    EntityPose pose;
    mat4x3 matrix{1};
    std::uint32_t flags = 0;
};

/// Where an entity's own space lies in the world.
struct WorldFrame {
    EntityPose pose;
    /// The true axes of a frame that has shear, which `pose` only comes near.
    std::optional<mat3> sheared_axes = {};
    /// The nearest of the entity and its ancestors that has a Body, or a default handle.
    Entity body = {};
    /// Whether the entity's LocalToWorld misses an ancestor's transform, since that ancestor has no LocalToWorld.
    bool drawn_elsewhere = false;
    /// The `drawn_elsewhere` of the entity's children.
    bool misplaces_children = false;
    /// Whether the root is placed by a LocalToWorld that is flat or not finite.
    bool has_unusable_matrix = false;

    /// The frame of an entity. `parent` is null for a root.
    static WorldFrame of(Entity entity, const LocalFrame& local, const WorldFrame* parent);
};

/// Works out the world poses of entities from their own and their ancestors' components. It reads a LocalToWorld, which
/// is a tick behind, only of a root that nothing else places.
class PoseResolver {
public:
    explicit PoseResolver(const World& world);

    LocalFrame local_frame(Entity entity) const;
    /// Climbs all the entity's ancestors. FrameCache remembers them.
    WorldFrame world_frame(Entity entity) const { return frame_of(entity, false); }
    EntityPose world_pose(Entity entity) const { return world_frame(entity).pose; }
    /// The pose that an entity would have if its root were at the origin, and not turned. Its bits do not change as the
    /// root moves.
    EntityPose pose_in_root(Entity entity) const { return frame_of(entity, true).pose; }

private:
    WorldFrame frame_of(Entity entity, bool in_root) const;

    const World& world_;
};

}  // namespace shoal::detail
