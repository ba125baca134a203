#pragma once

#include <shoal/app.hpp>

#include "whales/whales.hpp"

// The parts of the View. None of them changes the simulation.
namespace whales {

/// The models and the shaders, the water and its light, and how each thing moves its body.
void add_scenery(shoal::App& app);
void add_camera(shoal::App& app);
void add_hud(shoal::App& app);
void add_sounds(shoal::App& app);
/// How to host a game, and how the connection to one is doing.
void add_notices(shoal::App& app);
/// On a client: what has come from the server gets its Look, and faces where it goes.
void add_outfits(shoal::App& app);

/// A whale, as the view needs it.
struct Sighting {
    const Whale* whale = nullptr;
    /// Where the picture shows it.
    vec3 place{0};
};

/// That of the Station's place, if there is one.
Sighting own_whale(const shoal::World& world);

/// The school that the computer whales of the Station's team are after, unless another is far nearer to `from`. It may
/// be null.
const Swarm* quarry(const shoal::World& world, vec3 from);

}  // namespace whales
