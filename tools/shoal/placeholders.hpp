#pragma once

#include <shoal/app.hpp>
#include <shoal/assets.hpp>

namespace tool {

/// Draws each entity that has a place but no Look: a collider as its shape, and anything else as a cube. It grows
/// `bounds` round the spheres, capsules and boxes.
void add_placeholders(shoal::App& app, shoal::Bounds& bounds);

}  // namespace tool
