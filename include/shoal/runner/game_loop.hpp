#pragma once

#include <shoal/runner/game.hpp>

#include <memory>

namespace shoal {

namespace cli {
struct Program;
}

/// `run_game` one frame at a time, for a host that owns the main loop, such as an editor or Python. It installs no
/// signal handler and never ends the process. An exception from the game is printed, and ends the run with status 1.
/// While a GameLoop exists, warnings are printed after the game's name.
class GameLoop {
public:
    /// Parses the arguments and builds the world. After a refusal or `--help`, which it prints, there are no frames.
    GameLoop(int argc, const char* const* argv, const Game& game);
    /// Like the constructor, for a program of several games.
    static GameLoop of_program(int argc, const char* const* argv, const cli::Program& program);
    GameLoop(GameLoop&& other) noexcept;
    GameLoop& operator=(GameLoop&& other) noexcept;
    /// Writes no outputs; `finish` does.
    ~GameLoop();

    /// Runs one frame, or one tick if the run is not in real time, and never sleeps. Returns whether to go on.
    bool frame();

    /// Whether frames follow the real clock, as with a window or a server. The host should then wait between them.
    bool is_real_time() const;

    /// The running app, valid until the next `frame` or `finish`. Null if the run was refused, or is finished.
    App* app();

    /// Ends the run, writes the outputs, prints the summary and returns the exit status. It may come before `frame`
    /// has returned false. A second call only returns the status.
    int finish();

private:
    struct State;

    GameLoop() = default;

    std::unique_ptr<State> state_;
};

}  // namespace shoal
