#pragma once

#include <shoal/app.hpp>
#include <shoal/assets.hpp>

namespace tool {

/// Draws what has a place but no Look: a collider as its shape, and anything else as a cube.
void add_stand_ins(shoal::App& app);

/// Grows the bounds round the spheres, capsules and boxes that it draws.
void include_stand_ins(const shoal::World& world, shoal::Bounds& bounds);

}  // namespace tool
