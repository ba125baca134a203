#pragma once

#include <shoal/app.hpp>

#include "runner/program.hpp"

// The runner's use of the render module. A build without graphics links no_screen.cpp in place of screen.cpp.
namespace shoal::detail::runner {

struct ScreenOptions {
    std::string title;
    int width = 1280;
    int height = 720;
    bool offscreen = false;
    bool debugger_open = false;
    bool shows_stats = true;
    decltype(Program::add_stand_ins) add_stand_ins = nullptr;
};

/// Adds the RenderPlugin, the debugger, lines that show the costs, and what `add_views` adds. Returns whether the user
/// can see the window.
Result<bool> open_screen(App& app, const ScreenOptions& options, FunctionRef<void()> add_views);

bool debugger_is_open(const App& app);

/// Draws the world as it is now.
void draw_screenshot(App& app);
/// Writes what was drawn last.
Status save_screenshot(App& app, std::string_view path);

/// Of the last picture. Empty if there is no window.
std::vector<Stat> picture_stats(const World& world);

}  // namespace shoal::detail::runner
