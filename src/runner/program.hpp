#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/runner/game.hpp>

#include "runner/options.hpp"

namespace shoal::detail::runner {

/// A Game that a scene can ask for, by listing its name under `plugins`. One with a scene of its own is a sample.
struct NamedPlugin : Game {
    /// That is a user's game, which every scene gets without asking.
    bool is_always_on() const { return is_used == nullptr; }

    /// Whether a world has components that do nothing without it.
    bool (*is_used)(const World& world) = nullptr;
    /// The other plugins whose components it puts to work.
    std::array<std::string_view, 2> covers = {};
};

/// What one executable can run.
struct Program {
    /// Of its window. With none, that names the scene.
    std::string title = {};
    /// For recordings. Empty for a program that is released with Shoal.
    std::string version = {};
    /// The default of window.stats.
    bool shows_stats = true;
    std::vector<NamedPlugin> plugins;
    /// Has things drawn that have no Look, and grows the bounds round them. It may be null.
    void (*add_stand_ins)(App& app, Bounds& bounds) = nullptr;
};

}  // namespace shoal::detail::runner
