#pragma once

#include "net/client/error_smoothing.hpp"
#include "net/client/state_assembler.hpp"
#include "net/packets/snapshot_codec.hpp"

namespace shoal::detail::net {

/// The linear piece of the path along which a replica is being interpolated. Times are in ticks.
struct Segment {
    /// The motion of one column: its value at the segment's end, and its change in a tick.
    struct Motion {
        double goal = 0;
        double slope = 0;
    };

    std::vector<Motion> motions = {};
    double end = 0;
    double length = 0;
    /// The tick at which the next segment must be planned. A new sample makes it due at once.
    double expires = static_cast<double>(never);
    /// The index in the replica's history of the sample that supplies the columns which do not interpolate.
    std::uint32_t sample = 0;
    /// The flags of that sample's parts that are present and valid, as `Sample::usable_parts` gave them.
    Word parts = 0;
};

/// What a client knows of one of the server's entities, pairs or singletons.
struct Replica {
    NetId id = 0;
    LayoutId layout = 0;
    /// The samples received (the interpolation buffer), oldest first. There is always at least one.
    std::vector<Sample> history = {};
    /// The tick of the baseline that the server used last. The server may yet use that sample or any later one.
    Tick baseline_tick = never;
    /// The tick from which the server no longer replicates the entity to this client, once that is known.
    std::optional<Tick> removed_at = {};
    /// The tick of the record that gave the replica another layout. Older samples were converted, and are no baselines.
    Tick converted_at = never;
    /// For an entity in an exact layout: which predicted spawn it is, if any.
    SpawnId spawn = {};
    /// Whether the Predictor has taken the entity over, so that interpolation leaves it alone.
    bool is_predicted = false;
    /// Whether the layout has changed since the entity was last shown, and interpolation must go on from its values.
    bool needs_handover = false;

    /// The replica's entity in the client's world. It is the default handle until it is shown, and for a singleton or a
    /// pair.
    Entity entity = {};
    /// For a pair that is shown, its entities in the client's world.
    PairEnds pair = {};
    Segment segment = {};
    ErrorSmoothing smoothing = {};
};

/// A client's table of replicas. It applies the records of snapshot packets, in whatever order those arrive.
class ReplicaTable {
public:
    explicit ReplicaTable(const CompiledProtocol& protocol) : protocol_(protocol), records_(protocol) {}

    /// Decodes and applies the records of a packet of the snapshot `tick`. Samples from the tick `shown` on are kept,
    /// since interpolation still needs them.
    Status read_records(BitReader& in, Tick tick, Tick shown);
    void report(NetStats& stats);

    std::span<Replica> all() { return all_; }
    /// The newest state of the predicted entities that has arrived in full.
    const PredictedState& predicted_state() const { return assembler_.newest(); }
    /// The replica with a network id, or null if there is none or the server has removed it.
    Replica* current(NetId id);
    /// The replica that this client controls, or null.
    Replica* avatar() { return current(predicted_state().avatar); }
    /// Erases the replica at an index of `all()`. The last replica takes its place.
    void erase(std::size_t index);
    /// Prepares for a new connection: marks every replica as removed, and forgets all slots.
    void reset();

    /// The replica that an entity shows, even if the server has removed it, or null if the entity shows none.
    Replica* find(Entity entity);
    Entity entity_of(NetId id) const;
    NetId id_of(Entity entity) const;
    void set_entity(Replica& replica, Entity entity);

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Slot {
        /// The tick of the newest record for this slot.
        Tick newest = never;
        /// The index in `all_` of the slot's present replica.
        std::uint32_t replica = none;
        /// The index in `all_` of the slot's last removed replica, while that is still shown.
        std::uint32_t removed = none;
    };

    std::uint32_t index_of(NetId id) const;
    /// Applies a record of the snapshot `piece.tick`. A predicted entity's row is also added to `piece`.
    Status apply(const RecordHeader& header, Word* row, PredictedState& piece, Tick shown);
    void change_layout(Replica& replica, LayoutId layout, Tick tick) const;
    Replica* replica_for(const RecordHeader& header, Slot& slot, Tick tick);

    const CompiledProtocol& protocol_;
    RecordReader records_;
    std::vector<Slot> slots_;
    std::vector<Replica> all_;
    StateAssembler assembler_;
    /// The network id of each shown entity, by the entity's index.
    std::vector<NetId> ids_;
    /// The last error of a `shoal_validate`, for `NetStats::problem`.
    std::string last_problem_;
};

}  // namespace shoal::detail::net
