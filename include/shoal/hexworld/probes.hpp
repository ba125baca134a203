#pragma once

#include <shoal/hexworld/world.hpp>
#include <shoal/math/ray.hpp>

// Rays and bodies among the blocks. All of these work across the seam.
namespace shoal {

/// The furthest that a ray or a body goes in one call, in metres.
inline constexpr float max_block_reach = 1024;

/// Where a ray has met a block. It tests false if there was none.
struct BlockHit {
    ivec3 cell{0};
    Block block = {};
    /// The face that it came in by, so `grid.neighbor(cell, side)` is the last open cell. For a ray that starts in the
    /// block it is `up`, and the distance is 0.
    HexSide side = HexSide::up;
    float distance = 0;
    bool found = false;

    explicit operator bool() const { return found; }
};

/// The first block of these kinds, or the first solid one, within `reach` metres.
BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach, KindSet stops);
BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach);

/// The layer over the highest solid block of a column, or 0. The cell's own layer does not matter.
int surface_layer(const HexWorld& world, ivec3 cell);

/// A body among blocks: a cylinder, whose position is the middle of its foot.
struct UprightBody {
    /// From 0.1 to 0.8 metres.
    float radius = 0.4F;
    /// From 0.1 to 16 metres.
    float height = 1.8F;
};

/// How a move has ended.
struct Slide {
    /// Wrapped.
    vec3 position;
    /// What it has run into.
    bool floor = false;
    bool ceiling = false;
    bool wall = false;
};

/// Moves a body by `step`, along the solid blocks that are in its way. One that starts inside any rises out of them.
Slide slide_body(const HexWorld& world, const UprightBody& body, vec3 position, vec3 step);

/// How a body on foot is moving.
struct Walker {
    vec3 velocity{0};
    bool on_ground = false;
    bool swims = false;
};
SHOAL_REFLECT(Walker, velocity, on_ground, swims);

/// Moves a body on foot for `dt` seconds, and returns where it is then. It falls, swims, and hops up single steps.
/// `wish` has its speed on land in x and z. Its y is from -1 to 1: over a half it jumps, and in water it sinks or
/// rises.
vec3 walk_body(const HexWorld& world, const UprightBody& body, Walker& walker, vec3 position, vec3 wish, float dt);

/// It minds how full a block is.
bool under_water(const HexWorld& world, vec3 point);

/// Whether a body reaches into a cell.
bool overlaps(const HexGrid& grid, const UprightBody& body, vec3 position, ivec3 cell);

}  // namespace shoal
