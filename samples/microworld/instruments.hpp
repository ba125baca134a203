#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/grid.hpp>

namespace microworld {

/// The metres from one cell to the next along each axis.
inline constexpr shoal::vec3 cell_metres(shoal::HexGrid::column_step, 1, shoal::HexGrid::row_step);

/// Adds the overlays, the cut-away and the plot of the water, with their keys.
void add_instruments(shoal::App& app);

}  // namespace microworld
