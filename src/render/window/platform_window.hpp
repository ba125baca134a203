#pragma once

#include <shoal/app/input.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/render/overlay.hpp>
#include <shoal/render/plugin.hpp>

#include <chrono>

#include "render/window/adaptive_tier.hpp"
#include "render/window/input_events.hpp"

struct SDL_Window;

namespace shoal::detail {

class Renderer;

/// The implementation of a Window: SDL's window, its OpenGL context, and the renderer that lives in that context.
class PlatformWindow {
public:
    static Result<std::unique_ptr<PlatformWindow>> open(const WindowOptions& options);
    static PlatformWindow& of(Window& window) { return *window.platform_; }

    PlatformWindow(const PlatformWindow&) = delete;
    PlatformWindow& operator=(const PlatformWindow&) = delete;
    ~PlatformWindow();

    bool on_screen() const { return on_screen_; }

    /// Feeds SDL's pending events to the overlay and the Input. Returns false if the user has closed the window.
    bool poll(Input& input);
    /// Tells the canvas its size, and where the pointer is.
    void measure(Canvas& canvas) const;
    /// Draws a frame and swaps it onto the display. Returns the seconds spent waiting for the display.
    double present(const World& world, Canvas& canvas, RenderStats& stats);
    shoal::Image capture() const;

    SDL_Window* native() const { return window_; }
    ivec2 points() const;
    /// Has text typed at these corners on the canvas, or with none, ends that.
    void set_caret(std::optional<vec4> caret);

    /// Makes this window's OpenGL context the current one of the calling thread.
    void make_current() const;
    void add_pass(std::unique_ptr<RenderPass> pass, Function<void()> remake);
    /// Makes every OpenGL object anew, as a context needs that was lost and has come back.
    void remake_renderer();
    /// Sets the overlay, which may be null, and makes the OpenGL context current.
    SDL_Window* set_overlay(WindowOverlay* overlay);

private:
    PlatformWindow();

    Status create(const WindowOptions& options);
    Status create_context(const WindowOptions& options, bool is_es);
    double swap(std::chrono::steady_clock::time_point drawing_began);
    void set_vsync(bool on);
    /// The size of the window's drawable area, in pixels.
    ivec2 pixels() const;
    /// The window's points for each of the canvas's units.
    float points_per_unit() const;
    /// The part of a window size, in points or pixels, that the overlay leaves to the picture.
    ivec2 uncovered_part(ivec2 whole) const;

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    bool on_screen_ = false;
    bool reads_gamepads_ = false;
    GamepadNumbers gamepads_;
    AdaptiveTier adaptive_tier_;
    bool is_adapting_ = true;
    bool last_frame_was_slow_ = false;
    bool has_vsync_ = false;
    bool has_picture_ = false;
    bool is_typing_ = false;
    WindowOverlay* overlay_ = nullptr;
    std::shared_ptr<TextShaper> shaper_;
    std::unique_ptr<Renderer> renderer_;
    /// For each of the renderer's passes, what destroys and constructs it in place.
    std::vector<Function<void()>> pass_remakers_;
};

}  // namespace shoal::detail
