#pragma once

#include <shoal/app/time.hpp>
#include <shoal/ecs.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

namespace shoal::detail {

/// The system "visual.playback": advances each Playback by one tick, and sends ClipFinished and MarkerPassed.
class AdvancePlaybacks {
public:
    void update(Query<Playback, const Look> players, const Assets& assets, const Time& time,
                EventWriter<ClipFinished>& events, EventWriter<MarkerPassed>& markers);

private:
    /// Whether a missing model has been warned of. Only the first is, since a game that streams its models may have
    /// many.
    std::atomic<bool> has_warned_ = false;
};

}  // namespace shoal::detail
