#include <shoal/render/mesh.hpp>

#include <shoal/math/rotation.hpp>

namespace shoal {

Mesh Mesh::cube(vec3 color) {
    Mesh mesh;
    const mat3 half_axes(0.5F);
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            const vec3 center = side * half_axes[axis];
            const vec3 u = side * half_axes[(axis + 1) % 3];
            const vec3 v = half_axes[(axis + 2) % 3];
            mesh.add_triangle(center - u - v, center + u - v, center + u + v, color);
            mesh.add_triangle(center - u - v, center + u + v, center - u + v, color);
        }
    }
    return mesh;
}

void Mesh::add_triangle(vec3 a, vec3 b, vec3 c, vec3 color) {
    const vec3 normal = math::normalize_or(glm::cross(b - a, c - a), {0, 1, 0});
    for (const vec3 corner : {a, b, c}) {
        indices.push_back(static_cast<std::uint32_t>(vertices.size()));
        vertices.push_back({corner, normal, color});
    }
}

}  // namespace shoal
