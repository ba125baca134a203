#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail {

/// Adds the systems "render.steer" and "render.follow", which move the Camera as `Camera::control` says, and binds
/// their input actions.
void add_camera_rig(App& app);

}  // namespace shoal::detail
