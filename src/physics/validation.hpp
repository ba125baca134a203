#pragma once

#include <shoal/physics/body.hpp>
#include <shoal/physics/joint.hpp>

#include "physics/solid.hpp"

// The step asks these whether to leave an entity out. They cost nothing unless they have an error to word.
namespace shoal::detail {

inline constexpr float least_size = 1e-6F;
inline constexpr float most_size = 1e6F;

Status check_sizes(const Collider& collider);
Status check_numbers(const Body& body);
Status check_numbers(const Joint& joint);

/// All its impulses in one number, which is finite only if they are.
inline float strain_of(const JointMemory& memory) {
    return glm::length(memory.push) + glm::length(memory.alignment) + std::abs(memory.at_low) +
           std::abs(memory.at_high) + std::abs(memory.motor);
}

inline bool is_sound(quat rotation) {
    const float length_squared = glm::dot(rotation, rotation);
    return length_squared > least_size && length_squared < most_size;
}

inline bool is_sound_scale(vec3 scale) {
    return within_limit(scale) && smallest(glm::abs(scale)) >= least_size && largest(glm::abs(scale)) <= most_size;
}

inline bool is_sound(const Stance& stance) {
    return within_limit(stance.position) && is_sound(stance.rotation) && is_sound_scale(stance.scale);
}

/// A sound rotation at length 1. One that has it, but for rounding, keeps its bits.
inline quat unit(quat rotation) {
    const float length_squared = glm::dot(rotation, rotation);
    return std::abs(length_squared - 1) < 1e-6F ? rotation : rotation / std::sqrt(length_squared);
}

}  // namespace shoal::detail
