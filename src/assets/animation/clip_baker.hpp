#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

#include "assets/animation/rig.hpp"

namespace shoal::detail {

/// Puts a model's vertices in the rest pose, and bakes each animation into a clip of vertex keyframes. Bad input is
/// thrown as a Refusal.
void bake_clips(Model& model, const Rig& rig, std::span<const Animation> animations, const ModelOptions& options,
                Budget& memory);

}  // namespace shoal::detail
