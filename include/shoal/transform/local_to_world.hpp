#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal {

/// Whether an entity has a Position, a Rotation or a Scale.
bool has_local_transform(const World& world, Entity entity);

/// Gives an entity and its descendants the LocalToWorld that the next tick would, where they have one. Use it on new
/// entities that must be in place before that tick.
void update_local_to_world(World& world, Entity top);

}  // namespace shoal
