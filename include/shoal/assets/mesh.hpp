#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/bounds.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>
#include <vector>

namespace shoal {

/// A vertex of a mesh. Colours, here and elsewhere, are sRGB from 0 to 1.
struct Vertex {
    vec3 position{0};
    vec3 normal{0, 1, 0};
    vec3 color{1};
    float alpha = 1;
    /// The texture coordinates: from the top left corner of a texture, (0, 0), to its bottom right, (1, 1).
    vec2 uv{0};
};

/// An indexed triangle list: three indices a triangle, anticlockwise as seen from outside.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;

    // The primitive shapes are 1 wide, around the origin. Round ones stand along +y, and have from 3 to 1024 `sides`
    // around it.

    static Mesh cube(vec3 color);
    /// A square that faces +y.
    static Mesh plane(vec3 color);
    static Mesh sphere(vec3 color, int sides = 24);
    static Mesh cylinder(vec3 color, int sides = 24);
    static Mesh cone(vec3 color, int sides = 24);
    /// A capsule that is 2 high.
    static Mesh capsule(vec3 color, int sides = 24);

    /// Adds a flat-shaded triangle with vertices of its own.
    void add_triangle(vec3 a, vec3 b, vec3 c, vec3 color);

    /// The axis-aligned bounding box of the vertices.
    Bounds bounds() const;

    /// Checks what drawing relies on: whole triangles, indices within the vertices, and finite positions.
    Status validate() const;
};

}  // namespace shoal
