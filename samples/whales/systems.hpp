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

/// The actions, and the singletons that a client has too.
void add_basics(shoal::App& app);
/// What the person at the Station is doing.
Player read_station(shoal::World& world);
/// What the computer would do with a whale that hunts alone.
Helm hunt_alone(const shoal::World& world, Whale whale, vec3 place, Hunt& hunt);

Entity spawn_whale(shoal::World& world, int place);
/// On a client: gives a whale what it needs to swim by itself, or takes that away.
void set_swimming(shoal::World& world, Entity whale, bool swims);

/// Sets the round's `extent`, and fills it with as many fish as the settings say.
void spawn_schools(shoal::World& world);

}  // namespace whales
