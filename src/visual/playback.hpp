#pragma once

#include <shoal/app/time.hpp>
#include <shoal/ecs.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

namespace shoal::detail {

class AdvancePlaybacks {
public:
    void update(Query<Playback, const Look> players, const Assets& assets, const Time& time,
                EventWriter<ClipFinished>& events);

private:
    /// It warns of the first missing model only, since a game that streams its models may have many.
    std::atomic<bool> has_warned_ = false;
};

}  // namespace shoal::detail
