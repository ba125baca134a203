#pragma once

#include <shoal/app/time.hpp>
#include <shoal/ecs.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

namespace shoal::detail {

void advance_playbacks(Query<Playback, const Look> players, const Assets& assets, const Time& time,
                       EventWriter<ClipFinished>& events);

}  // namespace shoal::detail
