#pragma once

#include <shoal/math/vector.hpp>

#include <cstdint>
#include <vector>

namespace shoal {

/// A corner of a triangle. Colours, here and elsewhere, are sRGB from 0 to 1.
struct Vertex {
    vec3 position{0};
    vec3 normal{0, 1, 0};
    vec3 color{1};
};

/// Triangles, three indices each, anticlockwise as seen from outside.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;

    /// A cube of side 1 around the origin.
    static Mesh cube(vec3 color);

    /// Adds a flat triangle with corners of its own.
    void add_triangle(vec3 a, vec3 b, vec3 c, vec3 color);
};

}  // namespace shoal
