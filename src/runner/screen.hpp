#pragma once

#include <shoal/runner/program.hpp>

// The runner's use of the render module. A build without graphics links no_screen.cpp in place of screen.cpp.
namespace shoal::detail::runner {

/// How to open the window, or the off-screen surface of a screenshot.
struct ScreenOptions {
    std::string title;
    int width = 1280;
    int height = 720;
    bool offscreen = false;
    bool debugger_open = false;
    bool shows_stats = true;
    bool opengl_es = false;
    /// The name of a QualityTier.
    std::string quality = "automatic";
    decltype(cli::Program::add_placeholders) add_placeholders = {};
};

/// Adds the RenderPlugin, the debugger, the lines of "window.stats", and what `add_views` adds. Returns whether the
/// user can see the window.
Result<bool> open_screen(App& app, const ScreenOptions& options, FunctionRef<void()> add_views);

/// Has the window, if there is one, print what `text` returns, unless that is empty.
void print_in_each_frame(App& app, std::string (*text)(const World& world));

bool debugger_is_open(const App& app);

/// Runs presentation for one tick's time without drawing, so that a later screenshot has what builds up over frames.
void present_unseen(App& app);
/// Draws the world as it is now, for `save_screenshot`.
void draw_screenshot(App& app);
/// Writes the last frame that was drawn, as a PNG file.
Status save_screenshot(App& app, std::string_view path);
/// The last frame that was drawn: rows from the top, three bytes a pixel.
std::vector<std::uint8_t> screenshot_pixels(App& app);

/// The renderer's figures for the last frame, such as its draw calls. Empty if there is no window.
std::vector<Stat> render_stats(const World& world);

}  // namespace shoal::detail::runner
