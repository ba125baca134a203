#pragma once

#include <shoal/app/app.hpp>

#include <functional>
#include <variant>

namespace shoal {

/// One figure of a game's own, for the summary of a run.
struct Stat {
    Stat(std::string its_name, std::signed_integral auto number)
        : name(std::move(its_name)), value(std::int64_t{number}) {}
    Stat(std::string its_name, std::unsigned_integral auto number)
        : name(std::move(its_name)), value(std::uint64_t{number}) {}
    Stat(std::string its_name, double number) : name(std::move(its_name)), value(number) {}

    std::string name;
    std::variant<std::int64_t, std::uint64_t, double> value;
};

/// A program, as `run_game` needs it. Its parts are used in this order, and any may be empty.
struct Game {
    /// For the window, the messages, and the label of saves and replays.
    std::string name = "game";
    /// For `--version`. A replay that differs says so if another version made it.
    std::string version = "0";

    /// Adds the plugins, systems, inputs and settings of the simulation. The app has the VisualPlugin and the
    /// InputPlugin. No setting has its final value yet, nor has the Seed.
    std::function<void(App& app)> build = {};
    /// The text of a scene, with which the world starts. A file on the command line takes its place.
    std::string scene = {};
    /// Fills the world, once the settings, the Seed and the scene are in. A save is loaded over what it has made,
    /// and the settings and the Seed are then the save's.
    std::function<Status(App& app)> start = {};
    /// Only for a window or a screenshot: sets the camera, and adds presentation systems. The app has the RenderPlugin.
    std::function<void(App& app)> view = {};
    /// At the end.
    std::function<std::vector<Stat>(const World& world)> stats = {};
};

/// The whole of `main`: runs a game with the flags of `shoal run`, and returns the exit status. It takes over the
/// process's handling of Ctrl-C and SIGTERM.
int run_game(int argc, const char* const* argv, const Game& game);

}  // namespace shoal
