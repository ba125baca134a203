#pragma once

#include <shoal/net/prediction.hpp>

#include <algorithm>
#include <vector>

#include "net/packets/limits.hpp"
#include "net/protocol/compiled_protocol.hpp"

namespace shoal::detail::net {

/// The most predicted entities in one snapshot, with the avatar.
inline constexpr std::size_t max_predicted_rows = max_predicted_entities + 1;

/// Identifies a predicted spawn among those of its kind and its client. Each side works it out for itself.
struct SpawnId {
    /// The first tick at which the entity exists, or `never` if the entity is no predicted spawn.
    Tick tick = never;
    /// The entity's `PredictedSpawn::key`.
    std::uint32_t key = 0;
};

/// One predicted entity in a snapshot.
struct PredictedRow {
    NetId id = 0;
    /// The exact layout of the entity's kind.
    LayoutId layout = 0;
    SpawnId spawn = {};
    Row words = {};
    /// On a client: as `Sample::invalid_parts`.
    Word invalid_parts = 0;
};

/// The server's state, at one tick, of all the entities that one client predicts.
struct PredictedState {
    Tick tick = never;
    /// Which of the rows is the client's avatar, or 0.
    NetId avatar = 0;
    /// The rows, in the order of their slots.
    std::vector<PredictedRow> rows = {};

    /// The row of an entity, or null.
    const PredictedRow* find(NetId id) const {
        const auto row =
            std::ranges::lower_bound(rows, slot_of(id), {}, [](const PredictedRow& each) { return slot_of(each.id); });
        return row != rows.end() && row->id == id ? &*row : nullptr;
    }
};

}  // namespace shoal::detail::net
