#pragma once

#include <shoal/app.hpp>

#include <functional>

#include "state.hpp"

namespace horde {

/// Singleton: where the input of the players at this machine comes from. The view sets it for people at the keys.
/// Without a source the computer plays.
struct ControlSource {
    static constexpr bool shoal_transient = true;

    std::function<Intent(const shoal::World&, const shoal::PlayerControls&)> read = {};
    /// Whether the computer plays even with a person at the keys.
    bool autopilot = false;
    /// Whether the title is up, behind which the computer plays too.
    bool is_at_title = false;

    bool is_by_hand() const { return read && !autopilot && !is_at_title; }
};

/// Singleton: the settings that are kept with the user's options.
struct Profile {
    static constexpr bool shoal_transient = true;

    /// The camera's `sensitivity` to the mouse.
    float sensitivity = 0.35F;
    int best_score = 0;
};

/// Adds the simulation: the "horde." settings, the systems, physics, navigation and rollback.
struct Plugin {
    static void build(shoal::App& app);
};

/// Builds the level and begins a game, once the settings and the Seed are in.
Status start(shoal::App& app);

}  // namespace horde
