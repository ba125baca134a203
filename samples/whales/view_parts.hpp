#pragma once

#include <shoal/app.hpp>

#include "whales/whales.hpp"

// The parts of the View. None of them changes the simulation.
namespace whales {

inline constexpr std::string_view motto = "Ring the herring with bubbles, drive them to the surface, and lunge.";

/// Adds the models and shaders, the water and its light, and the systems that animate them.
void add_scenery(shoal::App& app);
void add_camera(shoal::App& app);
void add_hud(shoal::App& app);
void add_sounds(shoal::App& app);
void add_menus(shoal::App& app);
/// Adds the HUD's lines on who is in the pod, and on the state of the connection.
void add_notices(shoal::App& app);
/// On a client: gives each replicated entity its Look, and turns it the way that it moves.
void add_outfits(shoal::App& app);

/// A whale, as the view needs it.
struct ShownWhale {
    const Whale* whale = nullptr;
    /// The whale's interpolated position in this frame.
    vec3 place{0};
};

/// The whale of the LocalPlayer. Its `whale` is null if there is none.
ShownWhale own_whale(const shoal::World& world);

/// The school that the computer whales of the LocalPlayer's team are after, unless another is far nearer to `from`. It
/// may be null.
const Swarm* target_school(const shoal::World& world, vec3 from);

}  // namespace whales
