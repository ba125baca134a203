#pragma once

#include <shoal/runner/run.hpp>

#include "runner/screen.hpp"

namespace shoal::detail::runner {

/// An App with the games that a scene asks for, and with the window's settings.
struct GameApp {
    /// The program must outlive this object, and so must `jobs`, which takes the place of the app's own threads.
    GameApp(const cli::Program& its_program, const cli::RunOptions& options, JobSystem* jobs = nullptr);

    /// Builds the main game and the plugins that the scene lists, and adds the "window." settings.
    Status build_games(const Scene& scene);

    /// Calls the `start` of each game.
    Status start_games();
    /// Opens the window and adds the games' views. Returns whether the user can see the window.
    Result<bool> open_window();
    /// Warns of components whose plugin is not listed, of missing models, and of what a model's loader has noted.
    void print_warnings() const;
    /// The figures of all the games, for the summary.
    std::vector<Stat> stats() const;

    const cli::Program& program;
    /// Settings point into these options, so they are declared before the app and outlive it.
    ScreenOptions screen;
    App app;
    /// The main game and the listed plugins, in the order in which they were built.
    std::vector<const Game*> games;

private:
    void add_window_settings();
    bool is_main(const Game* game) const { return program.main_game && game == &*program.main_game; }
};

}  // namespace shoal::detail::runner
