#pragma once

#include <shoal/app/players.hpp>
#include <shoal/menus.hpp>

#include "state.hpp"

namespace horde {

using shoal::vec4;

/// The first seat that the window shows, which its keys play. A spectator is shown the first.
inline std::uint32_t own_seat(const shoal::World& world) { return world.singleton<shoal::LocalPlayers>().first; }

/// Whether a person plays the own seat.
bool is_played_by_hand(const shoal::World& world);

/// One player's part of the window.
struct SeatView {
    std::uint32_t seat;
    /// The player's place among those at this machine.
    int local_index;
    const shoal::Camera& camera;
    vec4 area;
};

/// One for each person at this machine, and at least one.
std::vector<SeatView> seat_views(const shoal::World& world);
/// Adds the system that splits the screen, and keeps a camera behind each of those players.
void add_cameras(shoal::App& app);

/// Singleton: what the people at this machine have asked for on a screen, which their next input carries.
struct Wishes {
    static constexpr bool shoal_transient = true;

    bool ready = false;
    bool restart = false;
};

/// Binds the keys, and makes them the ControlSource if the window is on a screen.
void add_controls(shoal::App& app);
Intent read_keys(const shoal::World& world, const shoal::PlayerControls& controls);
/// The actions that a player may bind anew.
std::vector<shoal::MenuControl> listed_controls();
/// The first key or button of an action, on the device of a local player.
std::string prompt_for(const shoal::World& world, std::string_view action, int local_index);

/// Adds the title and the ready-made menus, the lobby and the screen of a defeat.
void add_menus(shoal::App& app);
shoal::MenuLanguage japanese();
/// A text in the player's language, with a value in place of its "{}".
std::string phrase(const shoal::Ui& ui, std::string_view text, std::string_view value);
std::string phrase(const shoal::Ui& ui, std::string_view text, std::uint64_t number);
/// What a seat is called: by the name of its player online, and else by its colour.
std::string seat_name(const shoal::World& world, const shoal::Ui& ui, std::uint32_t seat);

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
/// Adds the music and the sound of each Effect.
void add_sounds(shoal::App& app);

/// The colours of the HUD.
namespace ink {
inline constexpr vec4 panel{0.03F, 0.04F, 0.06F, 0.65F};
inline constexpr vec4 trough{0.16F, 0.16F, 0.18F, 1};
inline constexpr vec4 gold{1, 0.84F, 0.45F, 1};
inline constexpr vec4 blood{0.85F, 0.12F, 0.1F, 1};
inline constexpr vec4 pale{0.88F, 0.88F, 0.9F, 1};
}  // namespace ink

void draw_bar(shoal::Canvas& canvas, vec2 corner, vec2 size, float share, vec4 color);
/// The colour of a player's health.
vec4 health_color(const Player& player);

/// Draws the HUD: what all players share, and then each one's own part.
void draw_hud(const shoal::World& world, shoal::Canvas& canvas, shoal::Ui& ui);
void draw_seat_hud(const shoal::World& world, const SeatView& view, shoal::Canvas& canvas, const shoal::Ui& ui);
/// Draws the map of the field, turned with the camera, in a square of the HUD.
void draw_radar(const shoal::World& world, const SeatView& view, shoal::Canvas& canvas, vec2 middle, float radius);

}  // namespace horde
