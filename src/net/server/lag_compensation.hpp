#pragma once

#include <shoal/net/server.hpp>

#include "net/server/replication_table.hpp"

namespace shoal::detail::net {

/// The history for lag compensation: the poses of the entities of `remembered` kinds in each of the last ticks.
class LagCompensationHistory {
public:
    LagCompensationHistory(const CompiledProtocol& protocol, Tick depth);

    /// Records the present poses. Call it after each update of the table.
    void record(const World& world, const ReplicationTable& table);

    /// Returns the pose that an entity of a `remembered` kind had `ticks_ago`, interpolated between ticks and clamped
    /// to the history's depth. Empty if the entity was not there then.
    std::optional<PastPose> pose_of(NetId id, const CompiledProtocol::Kind& kind, double ticks_ago) const;

private:
    struct PoseRecord {
        NetId id = 0;
        PastPose pose;
    };

    const PastPose* find(NetId id, std::size_t ticks_ago) const;

    const CompiledProtocol& protocol_;
    /// A ring of ticks, each with a pose for every slot. The ring is empty if no kind is remembered.
    std::vector<std::vector<PoseRecord>> ticks_;
    std::size_t newest_ = 0;
};

}  // namespace shoal::detail::net
