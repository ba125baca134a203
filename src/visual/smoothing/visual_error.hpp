#pragma once

#include <shoal/math/vector.hpp>

namespace shoal::detail {

/// How far from its true matrix an entity is drawn, after a correction.
struct VisualError {
    vec3 offset{0};
    /// A rotation about the entity's own origin, in the world's axes.
    quat turn = no_rotation;
    float seconds_left = 0;

    /// Grows the error so that the matrix `after` is drawn as `before` was. Scale is not smoothed.
    void absorb(const mat4x3& before, const mat4x3& after);
    /// Shrinks the error at an even rate. Returns false if nothing is left of it.
    bool fade(float seconds);

    mat4x3 applied_to(const mat4x3& matrix) const {
        if (turn == no_rotation) return {matrix[0], matrix[1], matrix[2], matrix[3] + offset};
        const mat3 turning = glm::mat3_cast(turn);
        return {turning * matrix[0], turning * matrix[1], turning * matrix[2], matrix[3] + offset};
    }
};

/// Interpolates a matrix between two ticks, as `shoal_interpolate` of surface.glsl does on the GPU. The result is
/// `newer` after a move of over `max_distance`, or a turn of over a right angle.
mat4x3 interpolate_matrix(const mat4x3& older, const mat4x3& newer, float share, float max_distance);

}  // namespace shoal::detail
