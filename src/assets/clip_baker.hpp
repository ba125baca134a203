#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

#include "assets/rig.hpp"

namespace shoal::detail {

/// Gives a model's vertices their places at rest, and adds a clip for each animation. A fault is thrown as a Refusal.
void bake_clips(Model& model, const Rig& rig, std::span<const Animation> animations, const ModelOptions& options,
                Budget& memory);

}  // namespace shoal::detail
