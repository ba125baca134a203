#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal {

/// What an entity pool needs of a world: to take an instance out of play without freeing it, and to bring it back as
/// new. All but the prefetches are structural changes.
class Recycler {
public:
    /// `kept` is the pool's own cleanup component, which stays on an instance throughout. `world` must outlive the
    /// recycler.
    Recycler(World& world, const TypeInfo& kept)
        : structural_(detail::WorldInternals::structural_changes(world)), kept_(kept) {
        SHOAL_REQUIRE(kept.kind == ComponentKind::cleanup, "a Recycler keeps a cleanup component, and ", kept.name,
                      " is none");
    }

    /// Takes a living entity and its group out of play as destroying them would, but keeps their memory. Returns the
    /// entity's new id. If the group has any cleanup component besides `kept` on `entity`, nothing changes and the
    /// result is a default handle.
    Entity park(Entity entity) const { return structural_.park(entity, kept_); }

    /// Turns a parked group, whose root has `kept`, into a new instance of `prefab`. Values are assigned, so they keep
    /// the memory that they own. Returns false, and changes nothing, if the two groups differ in size.
    bool revive(Entity parked, Entity prefab) const { return structural_.revive(parked, prefab, kept_); }

    /// The quick forms of `park` and `revive`, which call no hook and move no other kind of entity. They suit an entity
    /// that is a group of its own. For any other they change nothing, and return a result that tests false. If
    /// `revive_alone` throws, `discard` the entity.
    Entity park_alone(Entity entity) const { return structural_.park_alone(entity, kept_); }
    bool revive_alone(Entity parked, Entity prefab) const { return structural_.revive_alone(parked, prefab, kept_); }

    /// Destroys a parked group, without calling hooks. Does nothing if the entity no longer exists, and fails a check
    /// if it is not parked.
    void discard(Entity parked) const { structural_.discard(parked); }

    /// Calls `changes` with all hooks muted. The changes must leave nothing behind that a hook should have seen.
    void without_hooks(FunctionRef<void()> changes) const { structural_.without_hooks(changes); }

    /// False if an entity's group is sure to be itself alone. This is much quicker than `World::group_of`.
    bool may_have_members(Entity entity) const {
        const detail::Archetype& archetype = structural_.storage().archetype_of(entity);
        return archetype.has_links || archetype.has_pairs;
    }

    // The two prefetches are inlined by force, since GCC drops the calls of a function that does nothing but prefetch.

    /// Prefetches the entity table's record for an id, which need not be valid.
    [[gnu::always_inline]] void prefetch_record(Entity entity) const {
        const std::span<const detail::EntityRecord> records = structural_.storage().entities().records();
        if (entity.index < records.size()) __builtin_prefetch(&records[entity.index]);
    }

    /// Prefetches all the components of an entity. This reads the entity's record, so prefetch that earlier.
    [[gnu::always_inline]] void prefetch_row(Entity entity) const {
        const detail::EntityLocation location = structural_.storage().locate(entity);
        if (!location) return;
        const detail::ChunkHeader& chunk = structural_.storage().chunk(location.chunk());
        __builtin_prefetch(chunk.entities() + location.row());
        for (const detail::Column& column : chunk.archetype->arrays)
            __builtin_prefetch(chunk.value(column, location.row()));
    }

private:
    detail::StructuralChanges& structural_;
    const TypeInfo& kept_;
};

}  // namespace shoal
