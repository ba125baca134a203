#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// Spawns an effect, which lasts as long as its kind takes to draw.
void show(shoal::World& world, const Effect& effect);

/// Spawns the corpse of an enemy, which takes over its knockback.
void leave_corpse(shoal::World& world, Entity enemy);

/// Adds the systems that move corpses, and end what is Fading.
void add_effects(shoal::App& app);

}  // namespace horde
