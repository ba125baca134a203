#pragma once

#include <shoal/ecs.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// The matrix from an entity's own space to its parent's. A missing Position, Rotation or Scale counts as the default.
LocalToWorld local_matrix(Entity entity, const Lookup<const Position>& positions,
                          const Lookup<const Rotation>& rotations, const Lookup<const Scale>& scales);

/// The system "transform.children", which writes the LocalToWorld of children. It finds the highest entities that may
/// have moved, and works down from each; their subtrees are disjoint, so they go in parallel.
class HierarchyPropagation {
public:
    using MovedRoots = Query<With<Children>, Without<Parent>, Changed<LocalToWorld, Children>, Including<Disabled>>;
    using MovedChildren =
        Query<With<Parent>, Changed<Position, Rotation, Scale, Parent, LocalToWorld>, Including<Disabled>>;

    void update(MovedRoots roots, MovedChildren children, Lookup<const Parent> parents,
                Lookup<const Children> child_lists, Lookup<const Position> positions, Lookup<const Rotation> rotations,
                Lookup<const Scale> scales, Lookup<LocalToWorld> matrices, Lookup<const LocalToWorld> parent_matrices,
                JobSystem& jobs);

private:
    enum class Mark : std::uint8_t { unknown, moved, still };

    void mark(Entity entity, Mark value);
    Mark mark_of(Entity entity) const { return entity.index < marks_.size() ? marks_[entity.index] : Mark::unknown; }
    bool has_moved_ancestor(Entity entity, const Lookup<const Parent>& parents);

    // This and the members below are scratch memory: each run clears them first, so they are not simulation state.
    std::vector<Entity> moved_;
    /// By entity index: whether the entity or one of its ancestors has moved.
    std::vector<Mark> marks_;
    /// The entity indices that are set in `marks_`, so that clearing them needs no scan.
    std::vector<std::uint32_t> marked_;
};

}  // namespace shoal::detail
