#pragma once

#include <shoal/net/server.hpp>

#include "net/ledger.hpp"

namespace shoal::detail::net {

/// Where the entities of `remembered` kinds were in each of the last ticks.
class Past {
public:
    Past(const Contract& contract, Tick depth);

    /// After each update of the ledger.
    void remember(const World& world, const Ledger& ledger);

    /// For a kind that is remembered: so many ticks ago, which may be between two. Further back than its depth counts
    /// as that.
    std::optional<PastPose> pose_of(NetId id, const Contract::Kind& kind, double ticks_ago) const;

private:
    struct Footprint {
        NetId id = 0;
        PastPose pose;
    };

    const PastPose* find(NetId id, std::size_t ticks_ago) const;

    const Contract& contract_;
    /// A ring of ticks, each by slot. It is empty if no kind is remembered.
    std::vector<std::vector<Footprint>> ticks_;
    std::size_t newest_ = 0;
};

}  // namespace shoal::detail::net
