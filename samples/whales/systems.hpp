#pragma once

#include <shoal/app.hpp>

#include "whales/state.hpp"

// The parts of the game, in the order in which a tick runs them. The flock comes between the schools and the feeding,
// and physics after the whales.
namespace whales {

/// Steps from the title through rounds and their results, and decides who takes part.
void add_rounds(shoal::App& app);
/// Takes the helm of each whale that has no player.
void add_bots(shoal::App& app);
/// Moves the whales: their steering, breath and lunges.
void add_swimming(shoal::App& app);
/// Spawns and ages the bubbles and splashes.
void add_bubbles(shoal::App& app);
/// Leads the schools about, and replaces those that have been eaten.
void add_schools(shoal::App& app);
/// Catches each fish that an open mouth touches.
void add_feeding(shoal::App& app);

/// Adds the input actions and the singletons that both the game and a client have.
void add_basics(shoal::App& app);

/// Makes a local player's input: from the devices if a person is there, and else as a bot would.
class PilotSource {
public:
    Pilot operator()(shoal::World& world, const shoal::PlayerControls& controls);

private:
    Hunt hunt_;
};

/// The helm that a bot would give a whale that hunts alone. A headless client steers by it.
Helm hunt_alone(const shoal::World& world, Whale whale, vec3 place, Hunt& hunt);

Entity spawn_whale(shoal::World& world, int place);
/// On a client: gives a whale what it needs to swim by itself, or takes that away.
void set_swimming(shoal::World& world, Entity whale, bool swims);

/// Sets the round's `extent`, and fills the sea with as many fish as the settings say.
void spawn_schools(shoal::World& world);

}  // namespace whales
