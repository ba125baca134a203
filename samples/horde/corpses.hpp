#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// The most corpses that fall as ragdolls at one time.
inline constexpr std::size_t max_ragdolls = 8;

/// Spawns the corpses of some enemies, which take over their knockback. Those nearest to any player are ragdolls, and
/// the others topple in one piece.
void leave_corpses(shoal::World& world, std::span<const Entity> enemies);

/// Adds the systems that move corpses. The character must be in the Assets.
void add_corpses(shoal::App& app);

}  // namespace horde
