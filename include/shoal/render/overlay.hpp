#pragma once

#include <shoal/math/vector.hpp>
#include <shoal/render/window.hpp>

#include <span>

union SDL_Event;
struct SDL_Window;

namespace shoal {

/// The seam for a user interface that lies over a window's picture and sees its input first, as the debugger's Dear
/// ImGui does. It speaks SDL2, as the backends of such libraries do. A window has at most one overlay.
class WindowOverlay {
public:
    WindowOverlay() = default;
    WindowOverlay(const WindowOverlay&) = delete;
    WindowOverlay& operator=(const WindowOverlay&) = delete;
    virtual ~WindowOverlay() = default;

    /// Sees each event before the game does, and returns true to keep it from the game. The game gets the release of a
    /// key or button all the same.
    virtual bool handle_event(const SDL_Event& event) = 0;
    /// Whether the overlay is on show. Meanwhile the game cannot capture the mouse.
    virtual bool is_shown() const = 0;
    /// Whether the user may be about to type in the overlay, so that SDL's text input must be on.
    virtual bool wants_text_input() const = 0;
    /// The share of the window's width, from the left, and of its height, from the top, that is left to the picture.
    virtual vec2 uncovered_share() const = 0;
    /// Draws into the bound framebuffer, after the HUD. It must leave OpenGL's state as it has found it.
    virtual void draw() = 0;
    /// Called between frames when a lost OpenGL context has come back, without any of its objects.
    virtual void on_context_restored() {}

    /// The paths at which systems keep the CJK font that the HUD falls back on, for an overlay that sets its own text.
    static std::vector<std::string> cjk_font_paths();

protected:
    /// Makes this the window's overlay, and the window's OpenGL context current. Call `detach` before the overlay is
    /// destroyed, unless the window is destroyed first.
    SDL_Window* attach(Window& window);
    /// Leaves the window without an overlay, and makes its OpenGL context current.
    static void detach(Window& window);
};

}  // namespace shoal
