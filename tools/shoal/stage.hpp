#pragma once

#include <shoal/scene/scene.hpp>

#include "command_line.hpp"
#include "plugins.hpp"
#include "screen.hpp"

namespace tool {

/// An app with the command's own settings, and the plugins that a scene asks for.
struct Stage {
    explicit Stage(const RunOptions& options);

    shoal::Status add_plugins(const shoal::Scene& scene);
    void add_views();
    void print_advice() const;
    std::vector<Stat> stats() const;

    /// Settings point into it, so it outlives the app.
    ScreenOptions screen;
    shoal::App app;
    std::vector<const NamedPlugin*> plugins;
};

}  // namespace tool
