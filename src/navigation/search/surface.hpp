#pragma once

#include "navigation/mesh/mesh.hpp"

namespace shoal::detail::nav {

/// How far a point may lie outside its polygon. It is above the rounding error of a point on an edge.
inline constexpr float edge_tolerance = 1e-3F;

/// How many metres a route counts for each under an obstacle, so that an agent which one has caught takes the near
/// side.
inline constexpr float closed_slowness = 1000;

/// A mesh with the passages of one moment, and the searches that go straight over it.
struct Surface {
    /// Where a straight walk has ended, and the edge that stopped it, or `none`.
    struct Trace {
        Place end;
        std::uint32_t wall;
    };

    const Mesh& mesh;
    const Passages& passages;

    /// The nearest point of any polygon, and of an open one. `point` must be within `max_coordinate`.
    Place nearest(vec3 point) const;
    Place nearest_open(vec3 point) const;
    /// The squared distance by which those choose. It prefers a floor below `point` to one above.
    float remoteness(vec3 point, vec3 ground) const;
    /// Whether a character at `point` counts as being on the mesh, given the nearest point of that.
    bool stands_at(vec3 point, vec3 ground) const;

    /// Walks straight towards `to`, until a wall or a closed polygon is in the way.
    Trace trace(const Place& from, vec2 to) const;
    /// Whether a straight walk arrives at `to`, and not on another floor.
    bool sees(const Place& from, vec3 to) const;

    /// Moves towards `to`, and slides along whatever is in the way.
    Place slide(const Place& from, vec2 to) const {
        const Polygon& own = mesh.polygons[from.polygon];
        const vec2 offset = glm::abs(to - own.center);
        return std::max(offset.x, offset.y) <= own.inner_half ? mesh.place(from.polygon, to) : slide_across(from, to);
    }

private:
    Place slide_across(const Place& from, vec2 to) const;
    /// The edge through which a segment leaves a polygon, or `none` if it ends inside.
    std::uint32_t exit_edge(std::uint32_t polygon, vec2 from, vec2 to) const;
};

}  // namespace shoal::detail::nav
