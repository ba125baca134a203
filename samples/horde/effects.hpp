#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// Tells the view of an effect in this tick.
void show(shoal::World& world, Effect effect);

/// Adds the system that ends what is Fading.
void add_effects(shoal::App& app);

}  // namespace horde
