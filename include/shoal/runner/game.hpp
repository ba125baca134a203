#pragma once

#include <shoal/app/app.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <variant>

namespace shoal {

namespace cli {
class CommandLine;
}

/// A named number that a game adds to the summary of a run.
struct Stat {
    Stat(std::string its_name, std::signed_integral auto number)
        : name(std::move(its_name)), value(std::int64_t{number}) {}
    Stat(std::string its_name, std::unsigned_integral auto number)
        : name(std::move(its_name)), value(std::uint64_t{number}) {}
    Stat(std::string its_name, double number) : name(std::move(its_name)), value(number) {}

    std::string name;
    std::variant<std::int64_t, std::uint64_t, double> value;
};

/// Holds a copy of any struct that describes a game to a feature. Unlike std::any, it needs no RTTI.
class GameExtension {
public:
    template <class T>
    GameExtension(T description)
        : type_name_(detail::type_name<T>()), value_(std::make_shared<const T>(std::move(description))) {
        static_assert(std::is_class_v<T>, "Give Game::extensions the struct itself, and not its address");
    }

    /// Null unless it holds a T.
    template <class T>
    const T* get_if() const {
        return type_name_ == detail::type_name<T>() ? static_cast<const T*>(value_.get()) : nullptr;
    }

private:
    std::string_view type_name_;
    std::shared_ptr<const void> value_;
};

/// A game as the runner sees it. The parts from `build` to `stats` are used in that order, and any part may be empty.
struct Game {
    /// The window's title, the prefix of messages, and the label of saves and replays.
    std::string name = "game";
    /// Printed by `--version`. A replay that diverges says so if another version recorded it.
    std::string version = "0";

    /// Adds the plugins, systems, inputs and settings of the simulation. The app has the VisualPlugin and the
    /// InputPlugin. No setting has its final value yet, nor has the Seed.
    std::function<void(App& app)> build = {};
    /// The text of the scene with which the world starts. A scene file on the command line takes its place.
    std::string scene = {};
    /// Fills the world, once the settings, the Seed and the scene are in. A save is loaded over what `start` has made,
    /// and the settings and the Seed are then the save's.
    std::function<Status(App& app)> start = {};
    /// Only for a window or a screenshot: sets the camera, and adds presentation systems. The app has the RenderPlugin.
    std::function<void(App& app)> view = {};
    /// Returns the game's own figures for the summary, after the last tick.
    std::function<std::vector<Stat>(const World& world)> stats = {};

    /// Adds the game's own flags and subcommands, before the arguments are parsed.
    std::function<void(cli::CommandLine& line)> commands = {};
    /// Descriptions of the game for features that the runner does not know, such as the network's `OnlineGame`.
    std::vector<GameExtension> extensions = {};

    /// The first of `extensions` that is a T, or null.
    template <class T>
    const T* extension() const {
        for (const GameExtension& each : extensions) {
            if (const T* const found = each.get_if<T>()) return found;
        }
        return nullptr;
    }
};

/// Singleton, from `Game::start` on: what the user has given on the command line or in a scene file, even if it equals
/// the default. What the built-in scene or a save says does not count.
struct GivenOptions {
    static constexpr bool shoal_transient = true;

    bool has_setting(std::string_view name) const { return std::ranges::count(settings, name) > 0; }

    bool has_seed = false;
    /// The names of the given settings, spelled as they were added.
    std::vector<std::string> settings = {};
};

/// The whole of `main`: runs a game with the flags of `shoal run`, and returns the exit status. It is a GameLoop that
/// sleeps between frames, and takes over the process's handling of Ctrl-C and SIGTERM.
int run_game(int argc, const char* const* argv, const Game& game);

}  // namespace shoal
