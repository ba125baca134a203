#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// Puts each local object that has a LocalAnchor, and its descendants, where the picture shows its entity. It also
/// hides and destroys those whose entity is gone. `seconds` is the real time since the last call.
void place_anchored_objects(World& objects, const World& simulation, float seconds);

}  // namespace shoal::detail
