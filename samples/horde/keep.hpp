#pragma once

#include <shoal/navigation/mesh.hpp>

#include "state.hpp"

namespace horde {

/// Spawns all of the level that lasts from game to game: the field, the walls, the hall, the door and the lift.
void build_keep(shoal::World& world);

/// Bakes the navigation mesh of a world that has the keep.
shoal::Result<shoal::NavMesh> bake_keep(const shoal::World& world);

}  // namespace horde
