#pragma once

#include <shoal/math/bounds.hpp>
#include <shoal/navigation/link.hpp>
#include <shoal/navigation/obstacle.hpp>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// An obstacle's box in world space, as agents meet it: its shadow on the ground, between two heights.
struct Footprint {
    vec3 center;
    /// From the centre to three of the faces.
    mat3 arms;

    bool is_valid() const {
        return is_within(center) && is_within(arms[0]) && is_within(arms[1]) && is_within(arms[2]);
    }
    Bounds bounds() const { return Bounds::around(center, glm::abs(arms[0]) + glm::abs(arms[1]) + glm::abs(arms[2])); }
    /// Whether some of the box lies between two heights.
    bool reaches(float low, float high) const { return bounds().high.y > low && bounds().low.y < high; }
    /// Whether a point is within `margin` of each side of the shadow.
    bool covers(vec2 point, float margin) const;
    /// Whether an agent would touch the box somewhere on a polygon.
    bool closes(const Mesh& mesh, std::uint32_t polygon) const;

private:
    /// How far the shadow reaches from its centre along a unit vector.
    float extent(vec2 direction) const;
};

/// Visits every obstacle of a world, also those that are switched off or have a wrong value.
void each_obstacle(const World& world, FunctionRef<void(Entity, const NavObstacle&, const Footprint&)> visit);

/// The way over a valid link from its start to its end. It is empty if one of them is too far from the mesh.
std::optional<Arc> arc_of(const Surface& surface, Entity entity, const NavLink& link);

/// Replaces `passages` with those of a world as it is now. Returns false if it left out an obstacle or a link.
bool find_passages(const World& world, const Mesh& mesh, Passages& passages);

}  // namespace shoal::detail::nav
