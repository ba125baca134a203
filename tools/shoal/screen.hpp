#pragma once

#include <shoal/app.hpp>

#include "plugins.hpp"

// The command's use of the render module. A build without graphics links no_screen.cpp in place of screen.cpp.
namespace tool {

struct ScreenOptions {
    std::string title;
    int width = 1280;
    int height = 720;
    bool offscreen = false;
    bool debugger_open = false;
};

/// Adds the RenderPlugin, the debugger, lines that show the costs, and what `add_views` adds. A placed entity with no
/// Look is drawn as a cube. Returns whether the user can see the window.
shoal::Result<bool> open_screen(shoal::App& app, const ScreenOptions& options, shoal::FunctionRef<void()> add_views);

bool debugger_is_open(const shoal::App& app);

/// Draws the world as it is now, and writes that.
shoal::Status save_screenshot(shoal::App& app, std::string_view path);

/// Of the last picture. Empty if there is no window.
std::vector<Stat> picture_stats(const shoal::World& world);

}  // namespace tool
