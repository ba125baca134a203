#pragma once

#include <shoal/net.hpp>
#include <shoal/scene/scene.hpp>

#include "command_line.hpp"
#include "plugins.hpp"
#include "screen.hpp"

namespace tool {

/// An app with the command's own settings, and the plugins that a scene asks for.
struct Stage {
    explicit Stage(const RunOptions& options);

    shoal::Status add_plugins(const shoal::Scene& scene);
    /// In place of that, for a client. The error is about the options.
    shoal::Status add_client(const shoal::ClientOptions& options);
    bool can_go_online() const;
    void add_views();
    void print_advice() const;
    std::vector<Stat> stats() const;

    /// Settings point into these, so they outlive the app.
    ScreenOptions screen;
    shoal::ServerOptions server;
    shoal::App app;
    std::vector<const NamedPlugin*> plugins;

private:
    void add_common();
};

}  // namespace tool
