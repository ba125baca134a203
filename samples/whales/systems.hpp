#pragma once

#include <shoal/app.hpp>

#include "whales/state.hpp"

// The parts of the game, in the order in which a tick runs them. The flock comes between the schools and the feeding,
// and physics after the whales.
namespace whales {

/// The title, the round and its results, and who takes part.
void add_rounds(shoal::App& app);
/// Takes the helm of each whale that has no player.
void add_bots(shoal::App& app);
/// Steering, breath and lunges.
void add_swimming(shoal::App& app);
/// Bubbles and splashes.
void add_bubbles(shoal::App& app);
/// Leads the schools about, and replaces those that have been eaten.
void add_schools(shoal::App& app);
/// What an open mouth touches is caught.
void add_feeding(shoal::App& app);

Entity spawn_whale(shoal::World& world, int place);

/// Sets the round's `extent`, and fills it with as many fish as the settings say.
void spawn_schools(shoal::World& world);

}  // namespace whales
