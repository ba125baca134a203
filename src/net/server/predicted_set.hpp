#pragma once

#include "net/packets/predicted_state.hpp"
#include "net/server/replication_table.hpp"

namespace shoal::detail::net {

/// The entities that a server lets one client predict, beside its avatar.
class PredictedSet {
public:
    /// Adds an entity, or notes the `spawn` of a member. The error says that the set is full.
    Status add(Entity entity, SpawnId spawn = {});
    void remove(Entity entity);
    /// Removes the entities that are dead, and the predicted spawns that are no longer replicated.
    void remove_gone(const World& world, const ReplicationTable& table);

    /// Reads the exact rows of the avatar and of the members that are replicated. The result lasts until the next call.
    const PredictedState& read_state(const World& world, const CompiledProtocol& protocol,
                                     const ReplicationTable& table, Entity avatar);

private:
    struct Member {
        Entity entity;
        SpawnId spawn;
    };

    std::vector<Member> members_;
    PredictedState state_;
};

}  // namespace shoal::detail::net
