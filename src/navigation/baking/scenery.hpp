#pragma once

#include <shoal/navigation/bake.hpp>
#include <shoal/physics/tessellation.hpp>

#include "navigation/mesh/outline.hpp"

namespace shoal::detail::nav {

/// The static geometry that a mesh is baked from.
class Scenery {
public:
    using Triangle = std::array<vec3, 3>;

    /// `world` and `settings` must outlive it. It throws a Refusal if there is no region to bake, or if
    /// the terrain would be missed.
    Scenery(const World& world, const NavBakeSettings& settings);

    const World& world() const { return world_; }
    const Bounds& region() const { return region_; }
    void each_piece(FunctionRef<void(const StaticPiece&)> visit) const { each_piece_in(region_, true, visit); }
    /// Whether a triangle of a piece is gentle enough to walk on.
    bool is_walkable(const StaticPiece& piece, const Triangle& triangle) const;
    /// Words the cause of a bake that has given no polygon.
    const char* why_no_ground() const;

    /// Voxels round heights up. This puts the vertices, and the centres of the faces, on the triangles themselves.
    void settle_heights(Outline& outline) const;

private:
    void each_piece_in(const Bounds& box, bool endless, FunctionRef<void(const StaticPiece&)> visit) const;

    const World& world_;
    const NavBakeSettings& settings_;
    Bounds region_;
    /// The y of the unit normal of the steepest walkable slope.
    float min_upward_;
};

}  // namespace shoal::detail::nav
