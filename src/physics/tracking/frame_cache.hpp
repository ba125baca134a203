#pragma once

#include "physics/shapes/entity_pose.hpp"
#include "physics/tracking/change_tracker.hpp"

namespace shoal::detail {

/// The world frames of the entities that place others, such as the ancestors of colliders. It has a ChangeTracker watch
/// them, so a hierarchy that stands still costs nothing.
class FrameCache {
public:
    FrameCache(const World& world, ChangeTracker& tracker) : world_(world), poses_(world), tracker_(tracker) {}

    /// Takes in what the tracker has reported, and adds to it the colliders and watched entities that have moved with
    /// an ancestor.
    void propagate(IndexSet& changed);

    /// The frame of a living entity, which is watched from now on, with its ancestors.
    const WorldFrame& watch(Entity entity);

private:
    struct Node {
        Entity entity;
        LocalFrame local;
        WorldFrame frame;
        /// Whether the entity or an ancestor has moved since `frame` was made. Its descendants are then stale too.
        bool is_stale = true;
    };

    void mark_stale(Entity top, IndexSet& changed);

    const World& world_;
    PoseResolver poses_;
    ChangeTracker& tracker_;
    /// By entity index.
    std::unordered_map<std::uint32_t, Node> nodes_;
    /// The stack of a walk up or down a hierarchy, which may have any depth.
    std::vector<Entity> waiting_;
};

}  // namespace shoal::detail
