#pragma once

#include <shoal/assets/model.hpp>

#include "assets/rig.hpp"
#include "scene/refusal.hpp"

namespace shoal::detail {

/// Gives a model's vertices their places at rest, and adds a clip for each motion. A fault is thrown as a Refusal.
void bake_clips(Model& model, const Rig& rig, std::span<const Motion> motions, const ModelOptions& options,
                Budget& memory);

}  // namespace shoal::detail
