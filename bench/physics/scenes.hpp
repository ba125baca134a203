#pragma once

#include "engine.hpp"

namespace bench {

/// 10,000 boxes, spheres and capsules in layers over a bin that is 31 m wide.
Scene pile_scene();
/// 5,000 rocks over the same bin, which are seven hulls of 8 to 32 vertices.
Scene hull_pile_scene();
/// A flat pyramid of 5,050 cubes.
Scene pyramid_scene();
/// 2,000 boxes, spheres and capsules over a rolling mesh of 20,000 triangles.
Scene hills_scene();
/// 100 by 100 spheres on ball joints, which hang from their top row and start with a swing.
Scene net_scene();
/// 200 ragdolls of 12 capsules, which tumble in two layers onto a rolling mesh of 7,200 triangles.
Scene ragdoll_scene();
/// `count` static and `count` resting cubes in turn on a grid, and 100 more among them that never sleep.
Scene level_scene(int count);
/// Cubes of one size on each other, from the ground up, each a little out of line.
Scene stack_scene(float side, std::span<const float> masses);
/// 10,000 static boxes, spheres and capsules, scattered over a cube of 100 m.
Scene scattered_scene();
/// A static terrain of 131,072 triangles, 256 m wide.
Scene terrain_scene();

}  // namespace bench
