#pragma once

#include <shoal/math/bounds.hpp>
#include <shoal/navigation/mesh.hpp>

namespace shoal {

/// For whom a navigation mesh is baked, where, and how finely. Lengths are in metres.
struct NavBakeSettings {
    /// The mesh keeps this far from walls and ledges.
    float agent_radius = 0.4F;
    /// The headroom that an agent needs.
    float agent_height = 1.8F;
    /// The highest step that an agent walks up or down. It may be up to half the agent's height.
    float max_step = 0.4F;
    /// The steepest slope that an agent walks, in radians.
    float max_slope = 0.8F;

    /// The box to bake. An empty one stands for the box around all static colliders but planes and the terrain, with 4
    /// m to spare.
    Bounds region = {};
    /// The layers of the colliders that count, a bit for each.
    std::uint32_t mask = UINT32_MAX;

    /// The width and the height of a voxel. Walls are found to within about one.
    float cell_size = 0.2F;
    float cell_height = 0.1F;
    /// Polygons are cut to a grid of about this spacing. It is the resolution of flow fields, of heights, and of
    /// obstacles that move.
    float polygon_size = 1;

    Status shoal_validate() const;
};

/// Bakes a mesh from the world's static colliders, with Recast. Call it outside the ticks. Triggers are left out, and
/// so are bodies, characters, agents and obstacles with all their descendants. Recast may round otherwise on another
/// platform, so store the mesh of a game that is played across platforms.
Result<NavMesh> bake_nav_mesh(const World& world, const NavBakeSettings& settings = {});

}  // namespace shoal
