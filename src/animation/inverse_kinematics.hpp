#pragma once

#include <shoal/animation/animator.hpp>
#include <shoal/assets/skeleton.hpp>

// Changes to a pose that is already in the model's space.
namespace shoal::detail {

/// Applies a transform of the model's space to a bone and all that are under it.
void move_subtree(const Skeleton& skeleton, std::uint32_t top, const mat4x3& change, std::span<mat4x3> bones);

/// One bone's matrix in the model's space, at rest.
mat4x3 rest_matrix(const Skeleton& skeleton, std::uint32_t bone);

/// Applies an animator's `look_at` and then its `reach`, each in order.
void solve_ik(const Animator& animator, const Skeleton& skeleton, std::span<mat4x3> bones);

}  // namespace shoal::detail
