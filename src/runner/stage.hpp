#pragma once

#include <shoal/scene/scene.hpp>

#include "runner/program.hpp"
#include "runner/screen.hpp"

namespace shoal::detail::runner {

/// An app with the window's settings, and the plugins that a scene asks for.
struct Stage {
    /// The program must outlive it.
    Stage(const Program& its_program, const RunOptions& options);

    Status add_plugins(const Scene& scene);
    /// In place of that, for an app that has been built by other means.
    void adopt(std::string_view plugin);
    bool has(std::string_view plugin) const;

    /// Returns whether the user can see the window.
    Result<bool> open_window();
    void print_advice() const;
    std::vector<Stat> stats() const;

    const Program& program;
    /// Settings point into it, so it outlives the app.
    ScreenOptions screen;
    App app;
    std::vector<const NamedPlugin*> plugins;

private:
    void add_common();
};

}  // namespace shoal::detail::runner
