#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// The end of the rifle's barrel, in the rifle's own space.
inline constexpr vec3 muzzle{0, 0.03F, 0.7F};

/// Gives a player the figure that shows it, with a rifle in its hand. Returns the rifle.
Entity spawn_figure(shoal::World& world, Entity player);

/// Adds the system in which each figure runs, aims and falls as its player does.
void add_figures(shoal::App& app);

}  // namespace horde
