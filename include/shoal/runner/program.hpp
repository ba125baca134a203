#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/runner/game.hpp>
#include <shoal/scene/scene.hpp>

#include <optional>

namespace shoal::cli {

/// A Game that a scene can ask for, by listing its name under `plugins`. One with a scene of its own is a *sample*,
/// which `PROGRAM run NAME` starts. It adds the InputPlugin and the VisualPlugin itself if its `build` needs them.
struct ScenePlugin : Game {
    /// Whether a world has components that do nothing without this plugin, which earns a warning. It may be null.
    bool (*is_needed)(const World& world) = nullptr;
    /// The names of the other plugins whose components this one puts to work.
    std::vector<std::string> covers = {};
};

/// All that one executable can run. `run_game` makes a Program of one game; the `shoal` command has several.
struct Program {
    /// The main game, if there is one, and then the plugins.
    std::vector<Game*> games();
    std::vector<const Game*> games() const;

    /// The executable's name, for messages and `--help`.
    std::string name = "game";
    /// The first line of `--help`.
    std::string description = {};
    /// The window's title. Without a main game, the scene's name follows it.
    std::string title = {};
    /// Stored in recordings. Empty for a program that is released with Shoal.
    std::string version = {};
    /// The default of the setting "window.stats".
    bool shows_stats = true;

    /// Called for every app, before the `build` of any game.
    std::function<void(App& app)> build = {};
    /// The game that every run has, and that needs no subcommand. Without one, the program has the subcommand `run`.
    std::optional<Game> main_game = {};
    std::vector<ScenePlugin> plugins = {};
    /// With a window: has entities drawn that have no Look, and grows `bounds`, which the camera takes in, round them.
    std::function<void(App& app, Bounds& bounds)> add_placeholders = {};
    /// Adds the program's own flags and subcommands, after those of its games.
    std::function<void(CommandLine& line)> commands = {};
};

/// The Program that `run_game` makes of a game.
Program program_of(const Game& game);

/// `run_game` for a program of several games.
int run_program(int argc, const char* const* argv, const Program& program);

/// Builds a scene in a temporary app with the plugins that it lists, and hands that to `visit`. No game is started.
Status preview_scene(const Program& program, const Scene& scene, FunctionRef<void(App& app)> visit);

}  // namespace shoal::cli
