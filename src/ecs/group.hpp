#pragma once

#include <shoal/ecs/detail/storage.hpp>

namespace shoal::detail {

/// The members of one entity's group: itself, its Linked entities, its children, and theirs. It keeps its memory from
/// one use to the next.
class Group {
public:
    /// Starts again from `root`, which is alive or parked, and takes the members that are the same.
    void collect(const Storage& storage, Entity root) {
        members_.clear();
        extend(storage, root);
    }

    /// Adds the group of another root, less those that are members already.
    void extend(const Storage& storage, Entity root);

    /// The root first, then breadth first.
    std::span<const Entity> members() const { return members_; }

    bool contains(Entity entity) const {
        return entity.index < positions_.size() && positions_[entity.index] < members_.size() &&
               members_[positions_[entity.index]] == entity;
    }

    /// For a member, the entity at its position in `copies`. Any other entity stands for itself.
    Entity counterpart(Entity entity, std::span<const Entity> copies) const {
        return contains(entity) ? copies[positions_[entity.index]] : entity;
    }

private:
    void add(Entity entity);

    std::vector<Entity> members_;
    /// By entity index. Never cleared: an entry counts only if `members_` agrees with it.
    std::vector<std::uint32_t> positions_;
};

}  // namespace shoal::detail
