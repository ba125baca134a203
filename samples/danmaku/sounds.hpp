#pragma once

#include <shoal/app/app.hpp>

namespace danmaku {

/// Adds a sound for each thing that befalls the ship, if the window is on a screen.
void add_sounds(shoal::App& app);

}  // namespace danmaku
