#pragma once

#include <shoal/visual.hpp>

namespace boids {

/// Adds the model "boids.fish" and the shader "boids.swim".
void add_fish_assets(shoal::Assets& assets);

/// A swimming fish one unit long that faces +z: blue above, silver below, with yellow fins.
shoal::Look fish_look();

}  // namespace boids
