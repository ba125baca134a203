#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail {

/// Adds the bakers of the scene forms Sprite, Look, Play and OrbitCamera.
void add_visual_forms(App& app);

}  // namespace shoal::detail
