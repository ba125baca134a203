#pragma once

#include "assets/animation/skin_builder.hpp"

namespace shoal::detail {

/// Bakes each animation into a clip of a model that `builder` has finished. Bad input is thrown as a Refusal.
void bake_clips(Model& model, const SkinBuilder& builder, std::span<const Animation> animations, float tolerance,
                Budget& memory, Budget& work);

}  // namespace shoal::detail
