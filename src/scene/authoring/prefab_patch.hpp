#pragma once

#include "scene/authoring/baked_scene.hpp"

namespace shoal::detail {

/// A three-way merge. It takes two bakes of one scene with other versions of its prefab files, and applies what differs
/// between them to each instance of those files in `world`. What does not differ keeps the state that it has there.
void patch_placements(const BakedScene& before, BakedScene& after, World& world);

}  // namespace shoal::detail
