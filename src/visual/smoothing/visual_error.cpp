#include "visual/smoothing/visual_error.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// The rotation that takes the axes of one matrix to those of another. There is none if either has collapsed, or if
/// only one is mirrored.
quat turn_between(const mat4x3& from, const mat4x3& to) {
    mat3 turn(0);
    for (int axis = 0; axis < 3; ++axis) {
        const float lengths = std::sqrt(glm::dot(from[axis], from[axis]) * glm::dot(to[axis], to[axis]));
        turn += glm::outerProduct(to[axis] / lengths, from[axis]);
    }
    return glm::determinant(turn) > 0.1F && glm::determinant(turn) < 2 ? glm::quat_cast(turn) : no_rotation;
}

}  // namespace

void VisualError::absorb(const mat4x3& before, const mat4x3& after) {
    offset += before[3] - after[3];
    if (mat3(before) == mat3(after)) return;
    turn = glm::normalize(turn * turn_between(after, before));
    if (turn.w < 0) turn = -turn;  // So that it fades by the shorter way round.
}

bool VisualError::fade(float seconds) {
    // The margin keeps rounding from leaving a sliver for one more tick.
    if (!(seconds_left > 1.001F * seconds)) return false;
    const float kept = 1 - seconds / seconds_left;
    seconds_left -= seconds;
    offset *= kept;
    if (turn != no_rotation) turn = glm::normalize(turn * kept + no_rotation * (1 - kept));
    return true;
}

mat4x3 interpolate_matrix(const mat4x3& older, const mat4x3& newer, float share, float max_distance) {
    if (!(glm::distance(older[3], newer[3]) <= max_distance)) return newer;
    mat4x3 between(0);
    for (int i = 0; i < 3; ++i) {
        if (glm::dot(older[i], newer[i]) < 0) return newer;
        const vec3 axis = glm::mix(older[i], newer[i], share);
        const float wanted = glm::mix(glm::length(older[i]), glm::length(newer[i]), share);
        between[i] = axis * (wanted / std::max(glm::length(axis), 1e-30F));
    }
    between[3] = glm::mix(older[3], newer[3], share);
    return between;
}

}  // namespace shoal::detail
