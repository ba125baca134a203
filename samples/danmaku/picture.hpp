#pragma once

#include <shoal/app.hpp>

namespace danmaku {

/// Adds the systems that aim the camera and draw the field. They keep nothing from frame to frame: no entity has a
/// matrix, and sparks, stars and shakes all follow from the game's clock.
void add_picture(shoal::App& app);

}  // namespace danmaku
