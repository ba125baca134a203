#pragma once

#include <shoal/core/reflect.hpp>

#include <cstddef>
#include <cstdint>

namespace shoal {

/// The most entities that one client predicts beside its avatar, with its predicted spawns.
inline constexpr std::size_t max_predicted_entities = 128;

/// Tag: a client shows this replica as it was a moment ago, and does not predict it. Only the network adds and removes
/// the tag. A server has none, so a query that is `Without<Interpolated>` finds what its own side simulates.
struct Interpolated {};
SHOAL_REFLECT(Interpolated);

/// Marks an entity that a player's input has spawned, such as a shot. Give it to the entity in the tick that spawns it,
/// in a system that runs on both sides. That player's client then has the entity at once, and merges it with the
/// server's when that arrives. The entity must be of a replicated kind.
struct PredictedSpawn {
    /// The id of the Peer whose client predicts the entity.
    int peer = -1;
    /// Tells apart the entities of one kind that a peer spawns in one tick, such as the pellets of a shotgun.
    std::uint32_t key = 0;
};
SHOAL_REFLECT(PredictedSpawn, peer, key);

}  // namespace shoal
