#pragma once

#include <shoal/core/function.hpp>
#include <shoal/math/bounds.hpp>
#include <shoal/physics/collider.hpp>

#include <array>
#include <span>

namespace shoal {

/// A part of a static collider, as triangles in world space.
struct StaticPiece {
    enum class Kind : std::uint8_t {
        /// The closed surface of a convex solid. Its triangles run counter-clockwise as seen from outside.
        solid,
        /// Triangles that are solid from both sides, and have no inside.
        surface,
        /// The part of an endless plane that covers the region.
        plane
    };

    Entity entity;
    Kind kind = Kind::solid;
    std::span<const std::array<vec3, 3>> triangles;
};

/// Tessellates the static colliders that may reach into a finite `region` and are on a layer of `mask`, as for baking a
/// navigation mesh. Triggers, bodies and their children are left out. Colliders come in the order of their keys, and
/// the triangles last until `visit` returns.
void each_static_piece(const World& world, const Bounds& region, FunctionRef<void(const StaticPiece&)> visit,
                       std::uint32_t mask = Collider::all_layers);

}  // namespace shoal
