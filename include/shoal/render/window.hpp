#pragma once

#include <shoal/core/result.hpp>
#include <shoal/render/camera.hpp>
#include <shoal/render/canvas.hpp>

#include <memory>
#include <string>

namespace shoal {

namespace detail {
class Overlay;
}

/// What `Window::open` makes.
struct WindowOptions {
    static constexpr int max_side = 8192;

    std::string title = "Shoal";
    int width = 1280;
    int height = 720;
    /// Draw off screen even if there is a display.
    bool offscreen = false;
};

/// A picture: rows from the top, three bytes a pixel (red, green, blue).
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;

    Status save_png(std::string_view path) const;
};

/// A window that draws with OpenGL 4.1. Use it only on the thread that opened it.
class Window {
public:
    static constexpr bool shoal_transient = true;

    /// Where there is no display, this draws off screen instead, with the same pixels.
    static Result<Window> open(const WindowOptions& options = {});

    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;
    ~Window();

    bool on_screen() const;

    /// Moves the camera as the user asks, over a frame of `seconds`. Returns false once they have closed the window or
    /// pressed Escape.
    bool handle_input(OrbitCamera& camera, float seconds);

    /// Draws and shows a picture. A window draws one canvas all its life, since it keeps that canvas's meshes.
    void present(const Canvas& canvas, const OrbitCamera& camera);

    /// The last picture, or an empty image if there has been none.
    Image capture() const;

private:
    friend class detail::Overlay;
    struct State;

    explicit Window(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace shoal
