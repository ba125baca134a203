#pragma once

#include <shoal/scene/bakers.hpp>

// What a scene does for transforms, so that its world is right before the first tick.
namespace shoal::detail {

quat rotation_of(const Angles& angles);

/// Whether it has a Position, a Rotation or a Scale.
bool has_a_place(const World& world, Entity entity);

/// Gives an entity and its descendants the LocalToWorld that a tick would, where they have one.
void update_matrices(World& world, Entity top);

}  // namespace shoal::detail
