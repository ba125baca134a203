#pragma once

#include "net/client/replica_table.hpp"

// Keeps the pairs of a client's world in step with their replicas. A pair's record and those of its entities arrive in
// any order, so a pair is shown only while both entities are.
namespace shoal::detail::net {

/// Ends the pair that a replica shows, if any.
void hide_pair(World& world, const CompiledProtocol& protocol, Replica& replica);

/// Ends the replicated pairs between an entity and other replicas. Call it before despawning the entity: the server
/// decides whether those die with it.
void detach_pairs(World& world, const CompiledProtocol& protocol, const ReplicaTable& replicas, Entity entity);

/// Relates the pairs that are due at `tick` and have both entities, and puts them in the server's order.
void relate_pairs(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas, double tick);

/// Sets the value of a pair that is shown. `reals` is as for `RowLayout::write`.
void apply_pair_value(World& world, const RowLayout& layout, const PairEnds& pair, const Sample& sample,
                      const double* reals, EntityOf entity_of);

}  // namespace shoal::detail::net
