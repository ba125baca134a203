#pragma once

#include <shoal/math/vector.hpp>

/// Affine transforms, as matrices whose columns are three axes and an origin.
namespace shoal::math {

/// The transform that applies `inner` and then `outer`.
inline mat4x3 compose(const mat4x3& outer, const mat4x3& inner) {
    const auto turned = [&](vec3 v) { return outer[0] * v.x + outer[1] * v.y + outer[2] * v.z; };
    return {turned(inner[0]), turned(inner[1]), turned(inner[2]), turned(inner[3]) + outer[3]};
}

/// Whether a transform mirrors, which reverses the winding of triangles.
inline bool mirrors(const mat4x3& matrix) { return glm::determinant(glm::dmat3(matrix)) < 0; }

/// The inverse of a transform, or the identity if it flattens space and so has none.
inline mat4x3 inverse_or_identity(const mat4x3& matrix) {
    const glm::dmat3 axes(matrix);
    if (!(glm::abs(glm::determinant(axes)) > 1e-90)) return mat4x3(1);
    const glm::dmat3 back = glm::inverse(axes);
    return {vec3(back[0]), vec3(back[1]), vec3(back[2]), vec3(back * -glm::dvec3(matrix[3]))};
}

}  // namespace shoal::math
