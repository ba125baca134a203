#pragma once

#include <shoal/math/vector.hpp>

#include <cstdint>
#include <limits>
#include <vector>

namespace shoal {

/// A box along the axes. It starts empty.
struct Bounds {
    vec3 low{std::numeric_limits<float>::infinity()};
    vec3 high{-std::numeric_limits<float>::infinity()};

    void include(vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    /// Its longest side, or zero if it is empty.
    float size() const { return glm::max(glm::max(high.x - low.x, high.y - low.y), glm::max(high.z - low.z, 0.0F)); }
};

/// A corner of a triangle. Colours, here and elsewhere, are sRGB from 0 to 1.
struct Vertex {
    vec3 position{0};
    vec3 normal{0, 1, 0};
    vec3 color{1};
    float alpha = 1;
    /// From the top left corner of a texture, (0, 0), to its bottom right, (1, 1).
    vec2 uv{0};
};

/// Triangles, three indices each, anticlockwise as seen from outside.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;

    // These are 1 wide, around the origin. Round ones stand along +y, and have from 3 to 1024 `sides` around it.

    static Mesh cube(vec3 color);
    /// A square that faces +y.
    static Mesh plane(vec3 color);
    static Mesh sphere(vec3 color, int sides = 24);
    static Mesh cylinder(vec3 color, int sides = 24);
    static Mesh cone(vec3 color, int sides = 24);
    /// It is 2 high.
    static Mesh capsule(vec3 color, int sides = 24);

    /// Adds a flat triangle with corners of its own.
    void add_triangle(vec3 a, vec3 b, vec3 c, vec3 color);

    Bounds bounds() const;
};

}  // namespace shoal
