#pragma once

#include <shoal/app.hpp>

#include "danmaku/state.hpp"

namespace danmaku {

/// Singleton: who plays, and what they see. A game depends on it only through its Controls.
struct LocalPlayer {
    static constexpr bool shoal_transient = true;

    /// Whether there is a person at the keys. The View says so for a window on a screen.
    bool is_human = false;
    /// Whether the autopilot plays even with a person at the keys.
    bool autopilot = false;
    /// Shows the whole of a stress run's field, and not just what is round the ship.
    bool overview = false;
    /// Whether the title's "Play" has been pressed, and the game has yet to begin.
    bool wants_start = false;
    /// The best score of this user, in any run.
    int best_score = 0;
};

/// Adds the "danmaku." settings, actions and systems, and the ship. A scene brings the Script.
struct Plugin {
    static void build(shoal::App& app);
};

/// danmaku.toml, built in. The window, the tests and the benchmark all start from it.
std::string_view scene_text();

/// Counts of the enemies' bullets. Each that was ever fired was either made or reused.
struct BulletCounts {
    std::uint64_t alive = 0;
    std::uint64_t made = 0;
    std::uint64_t reused = 0;
};

BulletCounts count_bullets(const shoal::World& world);

}  // namespace danmaku
