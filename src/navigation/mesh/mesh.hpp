#pragma once

#include <shoal/navigation/detail/passages.hpp>
#include <shoal/navigation/mesh.hpp>

#include "navigation/mesh/outline.hpp"
#include "navigation/mesh/plane.hpp"

namespace shoal::detail::nav {

/// A half-edge of a polygon. From inside the polygon, `start` is on the right and `end` on the left.
struct Edge {
    vec2 start;
    vec2 end;
    /// The unit normal that leads out of the polygon.
    vec2 normal;
    /// The polygon on the other side, and its half of the edge. Both are `none` at a wall.
    std::uint32_t neighbor;
    std::uint32_t twin;
    /// The part of the edge that agents aim for. It keeps a little off an end that touches a wall.
    vec2 gate_start = start;
    vec2 gate_end = end;

    /// How far a point lies beyond the edge's line.
    float beyond(vec2 point) const { return glm::dot(point - start, normal); }
    vec2 middle() const { return (start + end) * 0.5F; }
};

/// A convex polygon. Its surface is a fan of triangles around its centre.
struct Polygon {
    vec2 center;
    float height;
    float area;
    /// Half the side of the largest square about the centre that fits inside. Within it, no edge need be read.
    float inner_half;
    std::uint32_t first_edge;
    std::uint32_t edge_count;
    /// Whether all corners are at the height of the centre.
    bool is_level;

    std::uint32_t end_edge() const { return first_edge + edge_count; }
    std::uint32_t after(std::uint32_t edge) const { return edge + 1 == end_edge() ? first_edge : edge + 1; }
    std::uint32_t before(std::uint32_t edge) const { return (edge == first_edge ? end_edge() : edge) - 1; }
};

/// A point of the mesh, with the polygon that it is in. It tests false if there is none.
struct Place {
    vec3 point{0};
    std::uint32_t polygon = none;

    explicit operator bool() const { return polygon != none; }
};

/// A valid Outline, prepared for searches.
struct Mesh {
    /// Throws a Refusal if the outline breaks a rule or a limit.
    explicit Mesh(Outline source);

    std::uint32_t size() const { return static_cast<std::uint32_t>(polygons.size()); }
    std::span<const Edge> edges_of(std::uint32_t polygon) const {
        return {&edges[polygons[polygon].first_edge], polygons[polygon].edge_count};
    }
    /// The start of an edge, with its height.
    vec3 corner(std::uint32_t edge) const { return at_height(edges[edge].start, corner_heights[edge]); }

    /// The point of a polygon's surface that has this x and z.
    Place place(std::uint32_t polygon, vec2 point) const {
        const Polygon& own = polygons[polygon];
        return {at_height(point, own.is_level ? own.height : fan_height(own, point)), polygon};
    }
    /// The point of a polygon that is closest to `point` as seen from above.
    Place closest(std::uint32_t polygon, vec2 point) const;

    /// The grid square of a point, or the nearest one.
    ivec2 square_of(vec2 point) const {
        return glm::clamp((point - outline.origin) / square_size, vec2(0), vec2(squares - 1));
    }
    /// Calls `visit(polygon)` for those in the squares from `low` to `high`. Squares outside the grid are skipped.
    template <class F>
    void each_in_squares(ivec2 low, ivec2 high, const F& visit) const {
        low = glm::max(low, 0);
        high = glm::min(high, squares - 1);
        for (int row = low.y; row <= high.y && low.x <= high.x; ++row) {
            const std::uint32_t end = square_starts[row * squares.x + high.x + 1];
            for (std::uint32_t polygon = square_starts[row * squares.x + low.x]; polygon < end; ++polygon)
                visit(polygon);
        }
    }

    Outline outline;
    std::uint64_t digest = 0;
    std::vector<Polygon> polygons;
    std::vector<Edge> edges;
    /// The height at the start of each edge.
    std::vector<float> corner_heights;

    /// The side of a grid square in metres, the number of squares along x and z, and the first polygon of each.
    float square_size = 0;
    ivec2 squares{0};
    std::vector<std::uint32_t> square_starts;

private:
    void check_sizes();
    void add_polygon(const Outline::Face& face, std::span<const ivec2> ring);
    void connect_edges();
    void narrow_gates();
    float fan_height(const Polygon& polygon, vec2 point) const;
};

}  // namespace shoal::detail::nav
