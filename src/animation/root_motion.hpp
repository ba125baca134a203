#pragma once

#include <shoal/animation/animator.hpp>
#include <shoal/visual/playback.hpp>

namespace shoal::detail {

/// One bone's matrix in the model's space, at a time in a clip.
mat4x3 clip_matrix(const Model& model, const Clip& clip, float seconds, std::uint32_t bone);

/// Moves a pose so that the bone of the root motion is over its place at rest, and if it `turns`, faces as it does
/// there.
void hold_root(const RootMotion& root, const Skeleton& skeleton, std::span<mat4x3> bones);

/// Sets `moved` and `turned` to what the next `seconds` of an animator and of a playback under it will travel.
void measure_root_motion(Animator& animator, const Playback* playback, const Model& model, float seconds);

}  // namespace shoal::detail
