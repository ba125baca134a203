#pragma once

#include <shoal/ecs.hpp>
#include <shoal/transform/components.hpp>

#include "transform/moved_parents.hpp"
#include "transform/transform_chunk.hpp"

namespace shoal::detail {

/// The matrix from an entity's own space to its parent's. A missing Position, Rotation or Scale counts as the default.
LocalToWorld local_matrix(Entity entity, const Lookup<const Position>& positions,
                          const Lookup<const Rotation>& rotations, const Lookup<const Scale>& scales);

/// The system "transform.children", which writes the LocalToWorld of every entity that has a parent or a child.
///
/// Change filters only tell which chunks were written. So each parent in those has its matrix computed and compared,
/// and only the subtrees of those that differ are walked. The walk is a direction-optimising breadth-first search: a
/// narrow level follows the lists of children, and a wide one scans the chunks of all children.
class HierarchyPropagation {
public:
    /// Parents whose matrix may have been written by others, or removed. It no longer shows what their children saw.
    using OverwrittenParents = Query<With<Children>, Changed<LocalToWorld>, Including<Disabled>>;
    using BareParents = Query<Without<LocalToWorld>, Changed<Children>, Including<Disabled>>;
    using ChangedMembers = TransformChunk::Source<With<LocalToWorld>, AnyOf<Parent, Children>,
                                                  Changed<Position, Rotation, Scale, Parent, LocalToWorld>>;
    using AllChildren = TransformChunk::Source<With<Parent>>;

    void update(OverwrittenParents overwritten, BareParents bare, ChangedMembers changed, AllChildren children,
                Lookup<const Parent> parents, Lookup<const Children> child_lists, Lookup<const Position> positions,
                Lookup<const Rotation> rotations, Lookup<const Scale> scales, Lookup<LocalToWorld> matrices,
                Lookup<const LocalToWorld> parent_matrices, const SimdTarget& simd, JobSystem& jobs);

private:
    class Pass;

    // This and the members below are scratch memory: each run fills them anew, so they are not simulation state.
    MovedParents moved_;
    /// The parents for the next level of `moved_`.
    std::vector<Entity> found_;
    std::vector<TransformChunk> changed_chunks_;
    std::vector<TransformChunk> child_chunks_;
};

}  // namespace shoal::detail
