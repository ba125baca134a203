#pragma once

#include <shoal/hexworld/world.hpp>
#include <shoal/math/ray.hpp>

// Ray casts, collision and a character controller for the blocks. All of these work across the seam, where the world
// wraps.
namespace shoal {

/// The furthest that a ray or a body goes in one call, in metres.
inline constexpr float max_block_reach = 1024;

/// The result of a ray cast. It tests false if the ray met no block.
struct BlockHit {
    ivec3 cell{0};
    Block block = {};
    /// The face that the ray came in by, so `grid.neighbor(cell, side)` is the last open cell. For a ray that starts in
    /// the block it is `up`, and the distance is 0.
    HexSide side = HexSide::up;
    float distance = 0;
    bool found = false;

    explicit operator bool() const { return found; }
};

/// Casts a ray, and finds the first block of the kinds `stops`, or the first solid one, within `reach` metres.
BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach, KindSet stops);
BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach);

/// The layer over the highest solid block of a column, or 0. The cell's own layer does not matter.
int surface_layer(const HexWorld& world, ivec3 cell);

/// A collider among blocks: an upright cylinder, whose position is the middle of its foot.
struct UprightBody {
    /// From 0.1 to 0.8 metres.
    float radius = 0.4F;
    /// From 0.1 to 16 metres.
    float height = 1.8F;
};

/// The result of `slide_body`.
struct Slide {
    /// The body's new position, wrapped.
    vec3 position;
    /// What the body has run into on its way.
    bool floor = false;
    bool ceiling = false;
    bool wall = false;
};

/// Collide and slide: moves a body by `step`, along the solid blocks that are in its way. A body that starts inside any
/// rises out of them.
Slide slide_body(const HexWorld& world, const UprightBody& body, vec3 position, vec3 step);

/// The state that `walk_body` keeps between calls.
struct Walker {
    vec3 velocity{0};
    bool on_ground = false;
    bool swims = false;
};
SHOAL_REFLECT(Walker, velocity, on_ground, swims);

/// A kinematic character controller: moves a body on foot for `dt` seconds, and returns its new position. The body
/// falls, swims, and hops up single steps. `wish` has its speed on land in x and z. `wish.y` is from -1 to 1: over a
/// half the body jumps, and in water it sinks or rises.
vec3 walk_body(const HexWorld& world, const UprightBody& body, Walker& walker, vec3 position, vec3 wish, float dt);

/// Whether a point is below the surface of water, going by how full its block is.
bool under_water(const HexWorld& world, vec3 point);

/// Whether a body reaches into a cell.
bool overlaps(const HexGrid& grid, const UprightBody& body, vec3 position, ivec3 cell);

}  // namespace shoal
