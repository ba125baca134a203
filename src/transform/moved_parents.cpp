#include "transform/moved_parents.hpp"

#include "transform/affine.hpp"

namespace shoal::detail {
namespace {

Entity parent_of(Entity entity, const Lookup<const Parent>& parents) {
    const Parent* parent = parents.try_get(entity);
    return parent ? parent->entity : Entity{};
}

}  // namespace

void MovedParents::clear() {
    for (const std::uint32_t index : marked_) marks_[index] = unknown;
    marked_.clear();
    queue_.clear();
    frontier_begin_ = frontier_children_ = 0;
}

void MovedParents::keep_highest(std::vector<Entity>& entities, const Lookup<const Parent>& parents) {
    std::erase_if(entities, [&](Entity entity) {
        const bool repeat = mark_of(entity) == moved;
        set_mark(entity, moved);
        return repeat;
    });
    std::erase_if(entities, [&](Entity entity) { return has_moved_ancestor(entity, parents); });
}

void MovedParents::add_level(std::span<const Entity> parents, const Lookup<const Children>& child_lists,
                             const Lookup<const LocalToWorld>& matrices) {
    frontier_begin_ = queue_.size();
    frontier_children_ = 0;
    for (const Entity parent : parents) {
        const Children& children = child_lists[parent];
        set_mark(parent, first_entry + static_cast<std::uint32_t>(queue_.size()));
        queue_.push_back({children.first, &matrix_or_identity(matrices.try_get(parent))});
        frontier_children_ += children.count;
    }
}

inline void MovedParents::set_mark(Entity entity, std::uint32_t mark) {
    if (entity.index >= marks_.size()) marks_.resize(entity.index + 1);
    if (std::exchange(marks_[entity.index], mark) == unknown) marked_.push_back(entity.index);
}

/// Marks the answer on every ancestor that it climbs, so that no path is climbed again for a second entity.
bool MovedParents::has_moved_ancestor(Entity entity, const Lookup<const Parent>& parents) {
    const Entity parent = parent_of(entity, parents);
    Entity known = parent;
    while (known && mark_of(known) == unknown) known = parent_of(known, parents);
    const std::uint32_t answer = known ? mark_of(known) : still;
    for (Entity step = parent; step != known; step = parent_of(step, parents)) set_mark(step, answer);
    return answer == moved;
}

}  // namespace shoal::detail
