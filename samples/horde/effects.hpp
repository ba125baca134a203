#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// Spawns an effect, which lasts as long as its kind takes to draw.
void show(shoal::World& world, const Effect& effect);

/// Adds the system that ends what is Fading.
void add_effects(shoal::App& app);

}  // namespace horde
