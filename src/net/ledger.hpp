#pragma once

#include <shoal/math/vector.hpp>

#include <queue>

#include "net/contract.hpp"
#include "net/limits.hpp"

namespace shoal::detail::net {

/// A server's list of all that replicates, by slot, as of its last tick. It is made once for all clients, so an entity
/// is rounded once however many hear of it. It only reads the world, which thus runs the same with and without it.
class Ledger {
public:
    /// What every client asks of every slot, kept small.
    struct Spot {
        vec3 position{0};
        /// Zero while the slot is free.
        NetId id = 0;
        /// When its row last did.
        Tick changed = never;
        float importance = 0;
        float range = 0;
    };

    struct Entry {
        /// The default for a singleton.
        Entity entity;
        std::uint32_t kind = 0;
        std::uint32_t generation = 0;
        /// When a lane that blends last changed.
        Tick moved = never;
        Row row;
    };

    explicit Ledger(const Contract& contract);

    void update(const World& world, Tick tick);

    Tick tick() const { return tick_; }
    std::span<const Spot> spots() const { return spots_; }
    const Entry& entry(std::uint32_t slot) const { return entries_[slot]; }
    std::size_t entity_count() const { return entries_.size() - free_.size() - singleton_count_; }

    /// These give nothing for what does not replicate.
    NetId id_of(Entity entity) const {
        const std::uint32_t slot = entity.index < claims_.size() ? claims_[entity.index].slot : 0;
        return entity && slot < entries_.size() && entries_[slot].entity == entity ? spots_[slot].id : 0;
    }
    Entity entity_of(NetId id) const {
        return slot_of(id) < spots_.size() && spots_[slot_of(id)].id == id ? entries_[slot_of(id)].entity : Entity();
    }

private:
    /// For each index of an entity.
    struct Claim {
        std::uint32_t slot = 0;
        /// In the last census that met it.
        std::uint32_t kind = 0;
        Tick tick = never;
    };

    void take_census(const World& world);
    void enter(Entity entity, std::uint32_t kind);
    void refresh(const World& world, std::uint32_t slot);

    const Contract& contract_;
    Tick tick_ = never;
    std::vector<Spot> spots_;
    std::vector<Entry> entries_;
    /// They have the first slots.
    std::size_t singleton_count_ = 0;
    /// The lowest first, which keeps the slots close together.
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
    std::vector<Claim> claims_;
    std::vector<Entity> newcomers_;
};

}  // namespace shoal::detail::net
