#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

inline constexpr float rifle_range = 70;
/// How many enemies a bullet goes through.
inline constexpr std::size_t rifle_pierces = 3;

/// Spawns a grenade with its fuse lit.
Entity spawn_grenade(shoal::World& world, vec3 place, vec3 velocity, Entity owner);

/// Adds the systems of rifles, grenades and barrels of powder.
void add_weapons(shoal::App& app);

}  // namespace horde
