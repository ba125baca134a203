#pragma once

#include "net/client/predicted_entity.hpp"
#include "net/client/replica_table.hpp"

namespace shoal::detail::net {

/// The predicted part of a client's world. It knows which entities those are as they come, merge and go, and copies
/// their rows to and from the world. The Predictor decides when.
class PredictedWorld {
public:
    PredictedWorld(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas)
        : world_(world), protocol_(protocol), replicas_(replicas) {}

    std::span<PredictedEntity> all() { return all_; }
    const RowLayout& layout_of(const PredictedEntity& predicted) const { return protocol_.layouts()[predicted.layout]; }
    /// The entity of the client's avatar, or the default handle.
    Entity avatar() const;
    /// The number of predicted entities that exist.
    std::size_t count() const;
    /// The entity with a network id, a provisional id or a local one.
    Entity entity_of(NetId id) const;

    /// Despawns the entities that the server has removed, and hands those that it no longer lets this client predict
    /// over to interpolation.
    void release_withdrawn();
    /// Spawns the avatar again if the client has destroyed it, since only the server takes an avatar away.
    void restore_avatar();
    /// Takes in the server's rows as the `authoritative` ones. A row that is new merges with its predicted spawn, or
    /// takes its entity from interpolation, or gets a new one.
    void adopt(const PredictedState& state);
    /// Forgets the spawns that the server's state at `tick` has not confirmed though it should have, and those that a
    /// correction has not repeated.
    void forget_refuted_spawns(Tick tick);

    /// Finds the new predicted spawns, and records each entity's row as its prediction for `tick`.
    void capture(Tick tick);
    /// Sets one entity to its latest row. `reals` is as for `RowLayout::write`.
    void apply(const PredictedEntity& predicted, const double* reals = nullptr);
    /// Makes the world match every latest row, which may spawn and destroy entities.
    void apply_all();
    /// Tells the replicas of the entities that `apply_all` has spawned. A resimulation must not call it.
    void publish_entities();

private:
    const PredictedEntity* find(NetId id) const;
    bool exists(const PredictedEntity& predicted) const;
    NetId id_of(Entity entity) const;
    Entity spawn_entity(const PredictedEntity& predicted);
    void read(PredictedEntity& predicted);
    void hold_pinned(PredictedEntity& predicted);

    /// The unconfirmed spawn with this layout and key that is nearest in time, within `slack` ticks, or null. Only
    /// those count whose `awaits_respawn` is as given.
    PredictedEntity* match_spawn(LayoutId layout, SpawnId spawn, Tick slack, bool awaits_respawn);
    void take_over(Replica& replica, const PredictedRow& row);
    void find_spawns(Tick tick);
    LayoutId exact_layout_of(Entity entity) const;

    World& world_;
    const CompiledProtocol& protocol_;
    ReplicaTable& replicas_;
    std::vector<PredictedEntity> all_;
    NetId avatar_ = 0;
    NetId last_provisional_id_ = 0;
};

}  // namespace shoal::detail::net
