#pragma once

#include <shoal/app/app.hpp>

namespace microworld {

void add_hud(shoal::App& app);

}  // namespace microworld
