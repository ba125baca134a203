#pragma once

#include <shoal/app.hpp>

#include "whales/state.hpp"

namespace whales {

/// Singleton: the person at this machine. A game depends on it only through its Players.
struct Station {
    static constexpr bool shoal_transient = true;

    /// Whether there is one. The View says so for a window on a screen.
    bool manned = false;
    /// Of their whale, which the camera follows.
    int place = 0;
    bool paused = false;
    /// The mouse pushes this stick about, and it stays where it is left.
    vec2 stick{0};

    /// Of the other players, by place. A place that is missing or empty is the computer's.
    std::vector<std::string> crew;
    /// Whether the program can host a game, and whether they have asked it to, on the title.
    bool may_host = false;
    bool asks_to_host = false;
    /// A line from the program, such as why it cannot.
    std::string notice;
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
