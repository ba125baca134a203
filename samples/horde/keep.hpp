#pragma once

#include <shoal/navigation/mesh.hpp>

#include "state.hpp"

namespace horde {

/// Spawns all of the level that lasts from game to game: the field, the walls, the hall, the door and the lift.
void build_keep(shoal::World& world);

/// The navigation mesh in keep.navmesh. It is stored so that every platform plays on the same one.
shoal::Result<shoal::NavMesh> stored_mesh();
/// Bakes that mesh anew, for a keep that has been changed.
shoal::Result<shoal::NavMesh> bake_mesh();

}  // namespace horde
