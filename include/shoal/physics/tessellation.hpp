#pragma once

#include <shoal/core/function.hpp>
#include <shoal/math/bounds.hpp>
#include <shoal/physics/collider.hpp>

#include <array>
#include <span>

namespace shoal {

/// A part of a static collider, as triangles in world space.
struct StaticPiece {
    Entity entity;
    /// Whether the triangles close around a convex solid, counter-clockwise as seen from outside. Otherwise they are
    /// solid from both sides, and have no inside.
    bool is_solid = false;
    std::span<const std::array<vec3, 3>> triangles;
};

/// Which static colliders are tessellated.
struct StaticFilter {
    /// The layers that count, a bit for each.
    std::uint32_t mask = Collider::all_layers;
    /// Whether planes and the terrain count. They fill any region, and the terrain's cost follows its volume.
    bool endless = true;
    /// Tells of further entities that move, which are then left out as bodies are. It may be null.
    bool (*moves)(const World& world, Entity entity) = nullptr;
};

/// Tessellates the static colliders that may reach into a finite `region`, as for baking a navigation mesh. Triggers
/// are left out, and so are characters and bodies with all their descendants. Colliders come in the order of their
/// keys, a piece of the terrain may come more than once, and the triangles last until `visit` returns.
void each_static_piece(const World& world, const Bounds& region, FunctionRef<void(const StaticPiece&)> visit,
                       const StaticFilter& filter = {});

}  // namespace shoal
