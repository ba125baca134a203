#pragma once

#include <shoal/math/trig.hpp>
#include <shoal/physics/joint.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {

/// The least rotation that takes one unit vector to another.
inline quat shortest_arc(vec3 from, vec3 to) {
    const float cosine = glm::dot(from, to);
    if (cosine < -0.9999F) return {0, perpendicular_to(from)};
    return glm::normalize(quat(1 + cosine, glm::cross(from, to)));
}

/// The rotation that end `a` of a started joint has where the joint's angles are 0, given the rotation of `b`. For a
/// ball joint with a `cone_axis`, that has `axis` in the middle of the cone.
inline quat neutral_rotation(const Joint& joint, quat b) {
    const quat rest = glm::conjugate(joint.memory.rest);
    if (joint.kind != JointKind::ball || !(joint.cone > 0) || joint.cone_axis == vec3(0)) return b * rest;
    return b * shortest_arc(glm::normalize(rest * joint.axis), glm::normalize(joint.cone_axis)) * rest;
}

/// The twist of a rotation about a unit axis, in its swing-twist decomposition. It is right up to whole turns.
inline float twist_of(quat rotation, vec3 axis) {
    return 2 * math::atan2(glm::dot(vec3(rotation.x, rotation.y, rotation.z), axis), rotation.w);
}

/// The rotation vector (axis times angle) of a rotation, the shorter way round.
inline vec3 rotation_vector_of(quat rotation) {
    const vec3 part = vec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0 ? -1.0F : 1.0F);
    const float sine = glm::length(part);
    return part * (sine < 1e-3F ? 2 : 2 * math::atan2(sine, std::abs(rotation.w)) / sine);
}

}  // namespace shoal::detail
