#include "transform/hierarchy.hpp"

#include "transform/affine.hpp"

namespace shoal::detail {
namespace {

/// How many subtrees one job updates.
constexpr std::size_t batch = 128;

template <class T>
auto value_or_default(const Lookup<const T>& lookup, Entity entity) {
    const T* component = lookup.try_get(entity);
    return component ? component->value : T().value;
}

Entity parent_of(Entity entity, const Lookup<const Parent>& parents) {
    const Parent* parent = parents.try_get(entity);
    return parent ? parent->entity : Entity{};
}

/// The entity after this one in a pre-order walk of the subtree of `top`. The walk needs no stack, so any depth will
/// do.
Entity next_in_subtree(Entity top, Entity entity, const Lookup<const Parent>& parents,
                       const Lookup<const Children>& child_lists) {
    if (const Children* children = child_lists.try_get(entity)) return children->first;
    while (entity != top) {
        const Parent& link = parents[entity];
        if (link.next_sibling) return link.next_sibling;
        entity = link.entity;
    }
    return {};
}

}  // namespace

LocalToWorld local_matrix(Entity entity, const Lookup<const Position>& positions,
                          const Lookup<const Rotation>& rotations, const Lookup<const Scale>& scales) {
    return LocalToWorld::from(value_or_default(positions, entity), value_or_default(rotations, entity),
                              value_or_default(scales, entity));
}

void HierarchyPropagation::update(MovedRoots roots, MovedChildren children, Lookup<const Parent> parents,
                                  Lookup<const Children> child_lists, Lookup<const Position> positions,
                                  Lookup<const Rotation> rotations, Lookup<const Scale> scales,
                                  Lookup<LocalToWorld> matrices, Lookup<const LocalToWorld> parent_matrices,
                                  JobSystem& jobs) {
    for (const std::uint32_t index : marked_) marks_[index] = Mark::unknown;
    marked_.clear();
    moved_.clear();

    const auto note = [&](Entity entity) {
        moved_.push_back(entity);
        mark(entity, Mark::moved);
    };
    roots.each(note);
    children.each(note);
    std::erase_if(moved_, [&](Entity entity) { return has_moved_ancestor(entity, parents); });

    jobs.parallel_for(moved_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (const Entity top : std::span(moved_).subspan(begin, end - begin)) {
            for (Entity entity = top; entity; entity = next_in_subtree(top, entity, parents, child_lists)) {
                const Entity parent = parent_of(entity, parents);
                LocalToWorld* matrix = parent ? matrices.try_get(entity) : nullptr;
                if (!matrix) continue;
                const LocalToWorld local = local_matrix(entity, positions, rotations, scales);
                matrix->value = multiply_affine(value_or_default(parent_matrices, parent), local.value);
            }
        }
    });
}

void HierarchyPropagation::mark(Entity entity, Mark value) {
    if (entity.index >= marks_.size()) marks_.resize(entity.index + 1);
    marked_.push_back(entity.index);
    marks_[entity.index] = value;
}

/// Marks the answer on every ancestor that it climbs, so that no path is climbed again for a second entity.
bool HierarchyPropagation::has_moved_ancestor(Entity entity, const Lookup<const Parent>& parents) {
    const Entity parent = parent_of(entity, parents);
    Entity known = parent;
    while (known && mark_of(known) == Mark::unknown) known = parent_of(known, parents);
    const Mark answer = known ? mark_of(known) : Mark::still;
    for (Entity step = parent; step != known; step = parent_of(step, parents)) mark(step, answer);
    return answer == Mark::moved;
}

}  // namespace shoal::detail
