#pragma once

#include <shoal/math/vector.hpp>
#include <shoal/render/window.hpp>

union SDL_Event;
struct SDL_Window;

namespace shoal::detail {

/// A user interface that lies over a window's picture, and sees its input first.
class Overlay {
public:
    Overlay() = default;
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    virtual ~Overlay() = default;

    /// Returns true if the event was meant for it alone.
    virtual bool take(const SDL_Event& event) = 0;
    virtual bool is_shown() const = 0;
    /// Whether the user may be about to type in it.
    virtual bool takes_text() const = 0;
    /// The share of the width, from the left, and of the height, from the top, that it leaves to the picture.
    virtual vec2 free_share() const = 0;
    /// Draws into the bound framebuffer.
    virtual void draw() = 0;

protected:
    /// Becomes the window's one overlay, and makes its OpenGL context current. The window must outlive it, or `detach`.
    SDL_Window* attach(Window& window);
    static void detach(Window& window);
};

}  // namespace shoal::detail
