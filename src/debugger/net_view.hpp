#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/net/stats.hpp>

namespace shoal::detail {

/// The link of a server or a client, and where its bytes go.
class NetView {
public:
    /// The world must have NetStats.
    void draw(const World& world);

private:
    void take_rates(const World& world, const NetStats& stats);
    void draw_shares() const;

    /// Rates are those between the last two of these, which are a second apart.
    const World* world_ = nullptr;
    NetStats older_;
    NetStats newer_;
    double seconds_ = 1;
    double taken_at_ = 0;
};

}  // namespace shoal::detail
