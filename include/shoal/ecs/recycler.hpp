#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal {

/// What an entity pool needs of a world: to take an instance out of play without freeing it, and to bring it back as
/// new. All but the prefetches are structural changes.
class Recycler {
public:
    /// `kept` is the pool's own cleanup component, which stays on an instance throughout.
    Recycler(World& world, const TypeInfo& kept) : editor_(detail::Inside::editor(world)), kept_(kept) {}

    /// Takes a living group out of play as destroying it would, but keeps its memory, and returns a new id to reach it
    /// by. If it has a cleanup component of any other type, this does nothing and returns a default handle.
    Entity park(Entity entity) const { return editor_.park(entity, kept_); }

    /// Makes a parked group what a new instance of `prefab` would be. Values are assigned, so they keep the memory that
    /// they own. If the groups differ in size it returns false instead.
    bool revive(Entity parked, Entity prefab) const { return editor_.revive(parked, prefab, kept_); }

    /// Ends a parked group.
    void discard(Entity parked) const { editor_.discard(parked); }

    /// Calls `changes` with no hook listening. They must leave nothing behind that a hook could have seen.
    void without_hooks(FunctionRef<void()> changes) const { editor_.without_hooks(changes); }

    /// False if an entity's group is sure to be itself alone. This is much quicker than `World::group_of`.
    bool may_have_members(Entity entity) const { return editor_.storage().archetype_of(entity).related; }

    // These two are inlined by force, since GCC drops the calls of a function that does nothing but prefetch.

    /// Asks the processor for the record that leads from any id to its row.
    [[gnu::always_inline]] void prefetch_record(Entity entity) const {
        const std::span<const detail::Record> records = editor_.storage().entities().records();
        if (entity.index < records.size()) __builtin_prefetch(&records[entity.index]);
    }

    /// Asks the processor for all the components of an entity. This reads its record.
    [[gnu::always_inline]] void prefetch_row(Entity entity) const {
        const detail::Place place = editor_.storage().place_of(entity);
        if (!place) return;
        const detail::ChunkSlot& chunk = editor_.storage().chunk(place.chunk());
        __builtin_prefetch(chunk.entities() + place.row());
        for (const detail::Column& column : chunk.archetype->arrays)
            __builtin_prefetch(chunk.value(column, place.row()));
    }

private:
    detail::Editor& editor_;
    const TypeInfo& kept_;
};

}  // namespace shoal
