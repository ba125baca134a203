#pragma once

#include <shoal/app.hpp>

namespace tool {

/// Draws what has a place but no Look: a collider as its shape, and anything else as a cube.
void add_stand_ins(shoal::App& app);

}  // namespace tool
