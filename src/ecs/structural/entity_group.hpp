#pragma once

#include <shoal/ecs/detail/storage.hpp>

namespace shoal::detail {

/// Collects the members of an entity's group: the entity, its Linked entities, its children, those that a relation
/// makes die with it, and their groups in turn. The object keeps its memory from one use to the next.
class EntityGroup {
public:
    /// Whether a relation's cascade joins a prefab and an entity that is none. It does for deletion. If it did
    /// otherwise, a new instance would bring copies of the entities in play that depend on its prefab.
    enum class Cascade : std::uint8_t { within_kind, across_prefabs };

    /// Replaces the members with the group of `root`. A living root collects only living entities, and a parked root
    /// only parked ones.
    void collect(const Storage& storage, Entity root, Cascade cascade = Cascade::within_kind) {
        members_.clear();
        extend(storage, root, cascade);
    }

    /// Adds the group of another root, skipping entities that are members already.
    void extend(const Storage& storage, Entity root, Cascade cascade = Cascade::within_kind);

    /// The members in breadth-first order, the root first.
    std::span<const Entity> members() const { return members_; }

    bool contains(Entity entity) const {
        return entity.index < positions_.size() && positions_[entity.index] < members_.size() &&
               members_[positions_[entity.index]] == entity;
    }

    /// Maps a member to the entity at the same position in `copies`. Any other entity maps to itself.
    Entity counterpart(Entity entity, std::span<const Entity> copies) const {
        return contains(entity) ? copies[positions_[entity.index]] : entity;
    }

private:
    void add(Entity entity);

    std::vector<Entity> members_;
    /// The position of each member in `members_`, by entity index (a sparse set). It is never cleared: an entry counts
    /// only if `members_` agrees with it.
    std::vector<std::uint32_t> positions_;
};

}  // namespace shoal::detail
