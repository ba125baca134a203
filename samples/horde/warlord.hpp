#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// A warlord leads each wave whose number this divides.
inline constexpr std::uint32_t warlord_waves = 5;

/// Spawns a warlord who charges, and is the tougher the later the wave and the more players there are.
Entity spawn_warlord(shoal::World& world, vec3 place, std::uint32_t wave);

/// Adds the system of the warlord's slam, which follows those of all enemies.
void add_warlords(shoal::App& app);

}  // namespace horde
