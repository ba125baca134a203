#pragma once

#include "net/client/error_smoothing.hpp"
#include "net/packets/predicted_state.hpp"

namespace shoal::detail::net {

/// A predicted row may refer to entities that have no network id. Their ids have generation 0, as no network id does.
/// Those below this number are the provisional ids of predicted spawns. From here on they are *local ids*, which name
/// an entity that only the client has, such as its own ground, by its index.
inline constexpr NetId first_local_id = max_slots / 8;
constexpr bool is_local_id(NetId id) { return id >= first_local_id && id < max_slots; }

/// What a client knows of one entity that it predicts. An empty row says that the entity does not exist at that tick.
struct PredictedEntity {
    /// The entity's network id. It is 0 for a predicted spawn that the server has yet to confirm.
    NetId id = 0;
    /// For a predicted spawn, the id by which rows refer to it until then.
    NetId provisional_id = 0;
    /// The exact layout of the entity's kind.
    LayoutId layout = 0;
    SpawnId spawn = {};
    /// The entity in the client's world. It is dead or disabled once its destruction has been predicted.
    Entity entity = {};
    /// During a resimulation, `entity` may be a stand-in that is taken back with the rest. This is the lasting one.
    Entity lasting_entity = {};
    /// Whether a correction has gone back to before this unconfirmed spawn, and has not spawned it again.
    bool awaits_respawn = false;

    /// The newest predicted row, without the smoothing error.
    Row latest = {};
    /// The server's newest row, which supplies the parent. Empty until there is one.
    Row authoritative = {};
    /// Whether that row is valid, and the same as the one before it.
    bool is_at_rest = false;
    /// Whether the entity is put back to that row after each tick that leaves it within tolerance. A body may sleep on
    /// the server in a pose from which it slips once it is woken, as each correction would do to it on the client.
    bool is_pinned = false;
    /// The `present` flags of the parts in which `latest` holds a value of the server's that fails validation.
    Word invalid_parts = 0;
    ErrorSmoothing smoothing = {};
    /// The time constant with which the next correction fades.
    double smoothing_seconds = ErrorSmoothing::correction_seconds;

    bool is_confirmed() const { return id != 0; }

    /// The row that was predicted for a tick, or null if there is none.
    const Row* prediction_for(Tick tick) const {
        const auto index = static_cast<std::size_t>(tick % history_ticks);
        return index < history.size() && history[index].tick == tick ? &history[index].row : nullptr;
    }
    /// Records `latest` as the prediction for a tick.
    void record(Tick tick) {
        history.resize(history_ticks);
        history[tick % history_ticks].tick = tick;
        history[tick % history_ticks].row = latest;
    }

    struct Prediction {
        Tick tick = never;
        Row row;
    };
    /// The recent predictions, in a ring indexed by tick.
    std::vector<Prediction> history = {};
};

}  // namespace shoal::detail::net
