#pragma once

#include <shoal/app.hpp>

#include "whales/state.hpp"

namespace whales {

/// Singleton: the person at this machine. A game depends on it only through its Players.
struct LocalPlayer {
    static constexpr bool shoal_transient = true;

    /// Whether a person is at the controls. The View sets this for a window on a screen.
    bool is_human = false;
    /// The place in the pod of the player's whale, which the camera follows.
    int place = 0;
    bool is_in_menu = false;
    /// Whether the title's "Play" has been pressed, and the round has yet to begin.
    bool wants_start = false;
    /// A virtual stick that the mouse pushes about, and that stays where it is left.
    vec2 stick{0};

    /// The names of the players, by place. A place that is missing or empty is the computer's.
    std::vector<std::string> crew;
};

/// Adds the "whales." settings, actions and systems, and the flock and physics. The first tick fills the sea.
struct Plugin {
    static void build(shoal::App& app);
};

/// whales.toml, built in. The window, the tests and the benchmark all start from it.
std::string_view scene_text();

/// How much of the way round a point bubbles stand, from 0 to 1.
float enclosure(const shoal::World& world, vec3 point);

}  // namespace whales
