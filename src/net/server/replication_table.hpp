#pragma once

#include <shoal/math/vector.hpp>

#include <queue>
#include <unordered_map>

#include "net/packets/limits.hpp"
#include "net/protocol/compiled_protocol.hpp"

namespace shoal::detail::net {

/// A server's table of all replicated entities, pairs and singletons, by slot, with their rows as of the last tick. All
/// clients share it, so an entity is quantized once however many are sent it. The table only reads the world, so a
/// simulation runs the same with and without a server.
class ReplicationTable {
public:
    /// The part of a slot that every client's prioritization reads in every snapshot, kept small for the cache.
    struct Summary {
        vec3 position{0};
        /// The network id of the slot's entity, or zero while the slot is free.
        NetId id = 0;
        /// The last tick in which a replicated field of this entity changed, or in which the entity counted as moving.
        Tick changed_at = never;
        float importance = 0;
        float range = 0;
    };

    /// The part of a slot that is read only when its entity is sent.
    struct Entry {
        /// The entity in the server's world, or the default handle for a singleton or a pair.
        Entity entity;
        std::uint32_t kind = 0;
        std::uint32_t generation = 0;
        /// The last tick in which an interpolated field of this entity changed.
        Tick moved_at = never;
        Row row;
        /// For a pair: which it is, and the last tick in which the world had it.
        PairEnds pair;
        Tick found_at = never;
    };

    explicit ReplicationTable(const CompiledProtocol& protocol);

    /// Gives slots to new entities, frees those of entities that are gone, and quantizes every row anew.
    void update(const World& world, Tick tick);

    Tick tick() const { return tick_; }
    std::span<const Summary> summaries() const { return summaries_; }
    const Entry& entry(std::uint32_t slot) const { return entries_[slot]; }
    /// The entities that the last `update` has met for the first time, or as another kind.
    std::span<const Entity> new_entities() const { return new_entities_; }
    std::size_t entity_count() const { return entries_.size() - free_.size() - singleton_count_ - pair_slots_.size(); }

    /// The network id of an entity, or 0 if it is not replicated.
    NetId id_of(Entity entity) const {
        const std::uint32_t slot = entity.index < by_index_.size() ? by_index_[entity.index].slot : 0;
        return entity && slot < entries_.size() && entries_[slot].entity == entity ? summaries_[slot].id : 0;
    }
    /// The entity with a network id, or the default handle if none has it.
    Entity entity_of(NetId id) const {
        return slot_of(id) < summaries_.size() && summaries_[slot_of(id)].id == id ? entries_[slot_of(id)].entity
                                                                                   : Entity();
    }

private:
    /// Leads from an entity's index to its slot.
    struct IndexEntry {
        std::uint32_t slot = 0;
        /// The entity's kind, and the tick, when `find_entities` last met it.
        std::uint32_t kind = 0;
        Tick tick = never;
    };

    /// Notes the kind of every replicated entity in `by_index_`, and lists those that need a slot in `new_entities_`.
    void find_entities(const World& world);
    /// Gives slots to the new pairs between replicated entities, and frees those of pairs that are gone.
    void update_pairs(const World& world);
    /// Returns the slot, or `max_slots` if all are in use.
    std::uint32_t assign_slot(Entity entity, std::uint32_t kind);
    void free_slot(std::uint32_t slot);
    void refresh_slot(const World& world, std::uint32_t slot);

    const CompiledProtocol& protocol_;
    Tick tick_ = never;
    std::vector<Summary> summaries_;
    std::vector<Entry> entries_;
    /// The number of replicated singletons, which have the first slots.
    std::size_t singleton_count_ = 0;
    /// The free slots. The lowest is reused first, which keeps the slots in use close together.
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
    std::vector<IndexEntry> by_index_;
    std::vector<Entity> new_entities_;
    /// The slot of each pair, by its kind and the slots of its source and target.
    std::unordered_map<std::uint64_t, std::uint32_t> pair_slots_;
};

}  // namespace shoal::detail::net
