#pragma once

#include "danmaku/state.hpp"

namespace danmaku {

/// What a fair player would press now. It goes by what is on the screen, and keeps no state.
Controls autopilot(const shoal::World& world);

}  // namespace danmaku
