#pragma once

#include <shoal/app/players.hpp>
#include <shoal/render.hpp>

#include "state.hpp"

namespace horde {

using shoal::vec4;

/// The seat that the window shows, and that its keys play. A spectator is shown the first.
inline std::uint32_t own_seat(const shoal::World& world) { return world.singleton<shoal::LocalPlayers>().first; }

/// Whether a person plays the own seat.
bool is_played_by_hand(const shoal::World& world);

/// Binds the keys, and makes them the ControlSource if the window is on a screen.
void add_controls(shoal::App& app);

/// Draws each Effect, the torches and the glow of pick-ups.
void draw_particles(const shoal::World& world, shoal::Canvas& canvas);
/// Draws the HUD.
void draw_hud(const shoal::World& world, shoal::Canvas& canvas);
/// Draws the map of the field, turned with the camera, in a square of the HUD.
void draw_radar(const shoal::World& world, shoal::Canvas& canvas, vec2 middle, float radius);

}  // namespace horde
