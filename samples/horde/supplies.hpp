#pragma once

#include "state.hpp"

namespace horde {

/// Spawns a crate, or a barrel of powder, that stands on a point of the floor.
Entity spawn_crate(shoal::World& world, vec3 floor);
Entity spawn_powder(shoal::World& world, vec3 floor);

/// Spawns the crates and barrels with which a game starts.
void stack_props(shoal::World& world);

/// Replaces the pick-ups and the barrels of powder that the keep is stocked with.
void restock(shoal::World& world);

}  // namespace horde
