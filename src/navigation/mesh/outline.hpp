#pragma once

#include <shoal/math/vector.hpp>

#include <span>
#include <string>
#include <vector>

namespace shoal::detail::nav {

/// How far from the origin a mesh may reach. Floats are half a millimetre apart out there.
inline constexpr float max_extent = 8000;
/// The most corners of one polygon.
inline constexpr std::size_t max_corners = 32;
/// The most squares of a mesh's grid, and the most polygons in one square.
inline constexpr std::size_t max_squares = std::size_t{1} << 22;
inline constexpr std::size_t max_polygons_in_square = 1024;

/// A navigation mesh as it is baked and stored. Its x and z are whole numbers of `unit`, so that convexity and
/// adjacency are exact. Each polygon lies within one square of a grid, and they are in the order of their squares, row
/// by row. A polygon has its inside on the left of its edges, with x to the right and z up.
struct Outline {
    struct Vertex {
        ivec2 at;
        float height;
    };
    struct Face {
        std::vector<std::uint32_t> vertices;
        /// The height of the ground at the polygon's centroid.
        float height;
    };

    float agent_radius = 0;
    float agent_height = 0;
    float max_step = 0;
    /// The world's x and z at the lattice point (0, 0), and the metres between lattice points.
    vec2 origin{0};
    float unit = 0;
    /// The side of a grid square, in units.
    int square = 0;
    std::vector<Vertex> vertices;
    std::vector<Face> faces;

    vec2 to_world(glm::dvec2 at) const { return glm::dvec2(origin) + at * static_cast<double>(unit); }
    /// Replaces `ring` with the lattice points of these vertices.
    void ring_of(std::span<const std::uint32_t> indices, std::vector<ivec2>& ring) const;
};

/// Twice the area of a triangle: positive if `c` is left of the line from `a` to `b`.
inline std::int64_t turn(ivec2 a, ivec2 b, ivec2 c) {
    return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

/// Twice the signed area of a polygon.
std::int64_t doubled_area(std::span<const ivec2> ring);
/// Whether a polygon has area, no corner twice, and no corner to the right of an edge.
bool is_convex(std::span<const ivec2> ring);
/// The centre of area of a convex polygon.
glm::dvec2 centroid(std::span<const ivec2> ring);

/// The contents of a mesh's file.
std::string encode(const Outline& outline);
/// Reads the contents of a file. It throws a Refusal if they are cut short or too large; a Mesh checks the rest.
Outline decode(std::string_view contents);

}  // namespace shoal::detail::nav
