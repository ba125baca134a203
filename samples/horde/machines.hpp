#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// Spawns the door and the lift.
void spawn_machines(shoal::World& world);

/// Mends the door, and opens it.
void mend_door(shoal::World& world);

/// Whether a player at this Position can work the door, and whether they are in the hall behind it.
bool is_at_door(vec3 position);
bool is_in_hall(vec3 position);

/// Adds the systems of the door and the lift.
void add_machines(shoal::App& app);

}  // namespace horde
