#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/runner/game.hpp>

#include "runner/options.hpp"

namespace shoal::detail::runner {

/// What a scene can ask for, by listing its name under `plugins`. All but `build` may be empty.
struct NamedPlugin {
    std::string_view name;
    std::function<void(App& app)> build;
    /// For a user's game: every scene gets it, without asking.
    bool is_always_on = false;
    /// For any other: whether a world has components that do nothing without it.
    bool (*is_used)(const World& world) = nullptr;
    /// For a sample: the scene that its name stands for.
    std::string_view (*scene_text)() = nullptr;
    /// Once the scene is in, with all the settings that were asked for; and when the run has ended.
    std::function<Status(App& app, const RunOptions& options, std::span<const Assignment> all)> open = {};
    Status (*close)(App& app) = nullptr;
    /// For one that puts more into a save: it calls `write`, and takes that out again after a load.
    Status (*save)(World& world, FunctionRef<Status()> write) = nullptr;
    Status (*resume)(World& world) = nullptr;
    /// Adds what draws it, to an app that has the RenderPlugin.
    std::function<void(App& app)> build_view = {};
    /// A remark on a world that is allowed but probably not meant, or nothing.
    std::string (*advice)(const World& world) = nullptr;
    std::function<std::vector<Stat>(const World& world)> stats = {};
    /// The other plugins whose components it puts to work.
    std::array<std::string_view, 2> covers = {};
};

/// What one executable can run.
struct Program {
    /// Of its window. With none, that names the scene.
    std::string title = {};
    /// The default of window.stats.
    bool shows_stats = true;
    std::vector<NamedPlugin> plugins;
    /// Has things drawn that have no Look, and grows the bounds round them. It may be null.
    void (*add_stand_ins)(App& app, Bounds& bounds) = nullptr;
};

}  // namespace shoal::detail::runner
