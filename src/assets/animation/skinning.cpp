#include "assets/animation/skinning.hpp"

#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>

namespace shoal {

void MeshSkin::make_palette(const SkeletonPose& pose, std::span<mat4x3> palette) const {
    for (std::size_t i = 0; i < joints.size(); ++i) palette[i] = joints[i].matrix_in(pose);
}

namespace detail {

vec3 transform_normal(const mat3& matrix, vec3 normal) {
    const mat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                         glm::cross(matrix[0], matrix[1]));
    return math::normalize_or(cofactors * (glm::dot(cofactors[0], matrix[0]) < 0 ? -normal : normal), vec3(0));
}

vec3 flat_normal(vec3 a, vec3 b, vec3 c) { return math::normalize_or(glm::cross(b - a, c - a), vec3(0)); }

std::vector<bool> skin_vertices(const MeshSkin& skin, const SkinRun& run, std::span<const mat4x3> palette,
                                std::span<const float> morph_weights, std::span<Vertex> out) {
    std::vector<bool> is_rewound(skin.changes_winding ? out.size() : 0);
    const MeshSkin::Influence* influence = run.influences.data();
    const MeshSkin::MorphDelta* delta = run.morph_deltas.data();
    for (std::size_t i = 0; i < out.size(); ++i) {
        const MeshSkin::Vertex& bound = run.vertices[i];
        vec3 position = bound.position;
        vec3 normal = bound.normal;
        for (const auto* const end = delta + bound.morph_count; delta != end; ++delta) {
            position += morph_weights[delta->target] * delta->position;
            normal += morph_weights[delta->target] * delta->normal;
        }
        const bool is_wound_mirrored = skin.joints[influence->joint].is_mirrored;
        mat4x3 matrix(0);
        for (const auto* const end = influence + bound.influence_count; influence != end; ++influence)
            matrix += influence->weight * palette[influence->joint];
        out[i].position = matrix * vec4(position, 1);
        out[i].normal = transform_normal(mat3(matrix), normal);
        if (skin.changes_winding) is_rewound[i] = math::mirrors(matrix) != is_wound_mirrored;

        if (i < 2 || !run.vertices[i - 2].begins_flat_triangle) continue;
        const vec3 flat = flat_normal(out[i - 2].position, out[i - 1].position, out[i].position);
        for (Vertex& corner : out.subspan(i - 2, 3))
            corner.normal = skin.changes_winding && is_rewound[i] ? -flat : flat;
    }
    return is_rewound;
}

}  // namespace detail
}  // namespace shoal
