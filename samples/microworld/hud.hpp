#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/vector.hpp>

namespace microworld {

inline constexpr shoal::vec4 panel_color{0.04F, 0.07F, 0.1F, 0.55F};
inline constexpr shoal::vec4 label_color{0.72F, 0.8F, 0.86F, 1};

/// Adds the heads-up display: the crosshair, the hotbar, the readings and the notices.
void add_hud(shoal::App& app);

}  // namespace microworld
