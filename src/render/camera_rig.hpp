#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail {

/// Adds "render.steer" and "render.follow", which do what `Camera::control` says, and binds their actions.
void add_camera_rig(App& app);

}  // namespace shoal::detail
