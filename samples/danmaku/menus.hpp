#pragma once

#include <shoal/app/app.hpp>

namespace danmaku {

/// Adds the ready-made menus, whose title stands for the game's own while a person plays.
void add_menus(shoal::App& app);

}  // namespace danmaku
