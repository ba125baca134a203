#pragma once

#include <shoal/app/input.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/render/plugin.hpp>

#include <chrono>

#include "render/auto_samples.hpp"

struct SDL_Window;

namespace shoal::detail {

class Overlay;
class Picture;
class Renderer;

/// The implementation of a Window: SDL's window, its OpenGL context, and the renderer that lives in that context.
class Screen {
public:
    static Result<std::unique_ptr<Screen>> open(const WindowOptions& options);
    static Screen& of(Window& window) { return *window.screen_; }

    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    bool on_screen() const { return on_screen_; }

    /// Feeds SDL's pending events to the overlay and the Input. Returns false if the user has closed the window.
    bool poll(Input& input);
    /// Tells the canvas its size, and where the pointer is.
    void measure(Canvas& canvas) const;
    /// Draws a frame and swaps it onto the display. Returns the seconds spent waiting for the display.
    double present(const World& world, Canvas& canvas, RenderStats& stats);
    shoal::Image capture() const;

    /// Sets the overlay, which may be null, and makes the OpenGL context current.
    SDL_Window* set_overlay(Overlay* overlay);

private:
    Screen();

    Status create(const WindowOptions& options);
    void make_current() const;
    double swap(std::chrono::steady_clock::time_point drawing_began);
    void set_vsync(bool on);
    /// The size of the window's drawable area, in pixels.
    ivec2 pixels() const;
    /// The part of a window size, in points or pixels, that the overlay leaves to the picture.
    ivec2 free_part(ivec2 whole) const;

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    bool on_screen_ = false;
    bool reads_gamepads_ = false;
    AutoSamples auto_samples_;
    bool last_frame_was_slow_ = false;
    bool has_vsync_ = false;
    bool has_picture_ = false;
    /// The position of the mouse, in points.
    vec2 pointer_{0};
    Overlay* overlay_ = nullptr;
    std::unique_ptr<Picture> picture_;
    std::unique_ptr<Renderer> renderer_;
};

}  // namespace shoal::detail
