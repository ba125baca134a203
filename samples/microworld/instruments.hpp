#pragma once

#include <shoal/app/app.hpp>

namespace microworld {

/// The overlays, the cut-away and the plot of the water, with their keys.
void add_instruments(shoal::App& app);

}  // namespace microworld
