#pragma once

#include "assets/animation/rig.hpp"
#include "assets/gltf/accessors.hpp"

namespace shoal::detail {

/// Reads the animations, and gives each a unique name. Bad input is thrown as a Refusal.
std::vector<Animation> read_animations(GltfFile& file, const Rig& rig, GltfAccessors& accessors);

}  // namespace shoal::detail
