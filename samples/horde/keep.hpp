#pragma once

#include <shoal/app/app.hpp>
#include <shoal/navigation/mesh.hpp>

#include "state.hpp"

namespace horde {

/// The bytes of keep.glb.
std::string_view keep_glb();

/// Gives the app that level and its models. The app needs the VisualPlugin.
void add_keep(shoal::App& app);

/// Spawns all of the level that lasts from game to game: the field, the walls, the hall, the door and the lift.
shoal::Status build_keep(shoal::App& app);

/// The navigation mesh in keep.navmesh. It is stored so that every platform plays on the same one.
shoal::Result<shoal::NavMesh> stored_mesh();
/// Bakes that mesh anew, for a keep that has been changed.
shoal::Result<shoal::NavMesh> bake_mesh();

}  // namespace horde
