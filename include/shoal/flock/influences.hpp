#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/vector.hpp>

// Influences are what boids steer by besides each other. Each has a shape around its entity's Position, turned by its
// Rotation: all that is within `radius` of a box whose sides are `size`. With no side that is a sphere, and with one a
// capsule. A boid's *gap* is its distance from that shape, and 0 inside. An influence acts on the boids of `school`, or
// by default on all but those of `except`.
namespace shoal {

/// Something that boids flee. It repels them with `weight` × (1 − gap / `reach`), where the gap is under `reach`.
struct Predator {
    float radius = 0;
    vec3 size{0};
    float reach = 3;
    float weight = 30;
    Entity school = {};
    Entity except = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Predator, radius, size, reach, weight, school, except);

/// Something that boids avoid. Like a wall, it pushes with `weight` × `reach` / gap where the gap is under `reach`, and
/// counts a gap as at least 0.01.
struct Obstacle {
    float radius = 0.5F;
    vec3 size{0};
    float reach = 1;
    float weight = 3;
    Entity school = {};
    Entity except = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Obstacle, radius, size, reach, weight, school, except);

/// A target that boids seek. It attracts them with `weight`, where the gap is over 0 and under `reach`.
struct Lure {
    float radius = 0;
    vec3 size{0};
    float reach = 1e6F;
    float weight = 2;
    Entity school = {};
    Entity except = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Lure, radius, size, reach, weight, school, except);

}  // namespace shoal
