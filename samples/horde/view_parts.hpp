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

/// The simulated seconds since the end of a tick.
inline float seconds_since(std::uint64_t tick, const shoal::Time& time) {
    return tick < time.tick ? static_cast<float>(time.tick - tick - 1) * time.dt : 0;
}

/// Singleton: the blasts that still light the keep and shake the camera.
struct Blasts {
    static constexpr bool shoal_transient = true;
    static constexpr float seconds = 0.4F;

    std::vector<shoal::EventUpdate<Effect>> recent;
};

/// Adds the systems that show each Effect, the torches, the muzzle flashes and the glow of pick-ups.
void add_particles(shoal::App& app);
/// Adds the music and the sound of each Effect, if the window is on a screen or the world has a Speaker.
void add_sounds(shoal::App& app);

/// Draws the HUD.
void draw_hud(const shoal::World& world, shoal::Canvas& canvas);
/// Draws the map of the field, turned with the camera, in a square of the HUD.
void draw_radar(const shoal::World& world, shoal::Canvas& canvas, vec2 middle, float radius);

}  // namespace horde
