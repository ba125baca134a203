#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/assets/skin.hpp>

namespace shoal::detail {

/// Transforms a normal by the cofactor matrix, which is the inverse transpose but for its scale, and which even a
/// singular matrix has. The result has length 1, or is zero where the surface has shrunk to nothing.
vec3 transform_normal(const mat3& matrix, vec3 normal);

/// The normal of a triangle whose corners go anticlockwise, or zero if it has no area.
vec3 flat_normal(vec3 a, vec3 b, vec3 c);

inline vec3 or_upwards(vec3 normal) { return normal == vec3(0) ? vec3(0, 1, 0) : normal; }

/// The vertices of a skin, or a run of them, with their influences and morph deltas.
struct SkinRun {
    std::span<const MeshSkin::Vertex> vertices;
    std::span<const MeshSkin::Influence> influences;
    std::span<const MeshSkin::MorphDelta> morph_deltas;
};

/// Sets the positions and normals of `out` by morph targets and linear blend skinning. A normal is zero where the
/// surface has shrunk to nothing. Returns for each vertex whether its triangles have changed their winding, or nothing
/// unless the skin says that any can.
std::vector<bool> skin_vertices(const MeshSkin& skin, const SkinRun& run, std::span<const mat4x3> palette,
                                std::span<const float> morph_weights, std::span<Vertex> out);

}  // namespace shoal::detail
