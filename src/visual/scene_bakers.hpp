#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail {

/// Registers the bakers for the authoring components Sprite, Look, Play and OrbitCamera of scene files.
void add_visual_bakers(App& app);

}  // namespace shoal::detail
