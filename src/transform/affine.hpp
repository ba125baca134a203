#pragma once

#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// The matrix that a parent hands to its children, given its LocalToWorld or null.
inline const mat4x3& matrix_or_identity(const LocalToWorld* matrix) {
    static const mat4x3 identity(1);
    return matrix ? matrix->value : identity;
}

/// The product `parent * local` of two affine matrices. It is spelt out, so that the order of the sums is ours and not
/// that of a library's version.
inline mat4x3 multiply_affine(const mat4x3& parent, const mat4x3& local) {
    const auto turn = [&](vec3 v) { return parent[0] * v.x + parent[1] * v.y + parent[2] * v.z; };
    return {turn(local[0]), turn(local[1]), turn(local[2]), turn(local[3]) + parent[3]};
}

}  // namespace shoal::detail
