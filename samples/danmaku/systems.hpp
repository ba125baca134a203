#pragma once

#include <shoal/app.hpp>

#include "danmaku/state.hpp"

// The parts of the game, in the order in which a tick runs them.
namespace danmaku {

/// The schedule group of the game's systems.
inline constexpr std::string_view group = "danmaku";

/// Switches between the title, play, pause and end screens, and advances the clock.
void add_screens(shoal::App& app);
/// Keeps a prefab for each kind of bullet, and fires the lone emitter of the title and of practice.
void add_armory(shoal::App& app);
/// Moves the ship, fires its guns, and sets off its bombs.
void add_ship(shoal::App& app);
/// Sends in the raiders, and leads from one act to the next.
void add_waves(shoal::App& app);
/// Leads the boss through its phases.
void add_boss(shoal::App& app);
/// Moves bullets and shots, and ends them.
void add_flight(shoal::App& app);
/// Finds and scores the hits and grazes.
void add_contacts(shoal::App& app);
/// Moves gems and shockwaves, and awards extra lives.
void add_rewards(shoal::App& app);
/// Replaces the bullets of a stress run.
void add_stress(shoal::App& app);

/// Throws gems up in a fan.
void drop_gems(shoal::Commands& commands, vec2 place, int count);

}  // namespace danmaku
