#pragma once

#include <shoal/app.hpp>
#include <shoal/assets.hpp>

namespace tool {

/// Draws what has a place but no Look: a collider as its shape, and anything else as a cube. It grows the bounds
/// round the spheres, capsules and boxes.
void add_stand_ins(shoal::App& app, shoal::Bounds& bounds);

}  // namespace tool
