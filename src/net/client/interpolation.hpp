#pragma once

#include "net/client/replica_table.hpp"

namespace shoal::detail::net {

/// The moment of the server's past that a client shows.
struct RenderTime {
    /// The server's tick, with a fraction.
    double tick = 0;
    /// The ticks since the render time that was shown before.
    double step = 1;
    /// The length of a tick, in seconds.
    float dt = 0;
};

/// Snapshot interpolation: makes a client's world show every replica but the predicted ones as it was at
/// `render_time`, and spawns and despawns their entities. Returns the number of replicated entities in the world.
///
/// Each number moves in straight segments from the value now shown towards the next sample, and is extrapolated (dead
/// reckoning) where there is none. So a late sample or a wrong extrapolation bends its path, and never makes it jump.
std::size_t interpolate_replicas(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas,
                                 const RenderTime& render_time);

/// Destroys a replica's entity. Children that the server has removed go with it, even before their own tick; the others
/// are detached and stay.
void despawn(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas, Entity entity);

}  // namespace shoal::detail::net
