#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace shoal {

class RenderPass;

namespace detail {
class PlatformWindow;
}

/// The options of `Window::open`.
struct WindowOptions {
    static constexpr int max_side = 8192;

    std::string title = "Shoal";
    /// The window's size in points. A high-DPI display has more than one pixel to a point.
    int width = 1280;
    int height = 720;
    /// Draw off screen even if there is a display.
    bool offscreen = false;
    /// The path of a font for the HUD. Characters that it lacks come from the system's DejaVu Sans and Noto Sans CJK.
    std::string font = {};
    /// Whether Ctrl-C and SIGTERM close the window, where the program has no handlers of its own for them.
    bool handles_signals = true;
    /// Whether to draw with OpenGL ES 3.0, as a browser does, even where there is OpenGL 4.1.
    bool opengl_es = false;
};

/// A screenshot: rows from the top, three bytes a pixel (red, green, blue).
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;

    /// Writes the image as a PNG file. An old file is replaced by a whole one or not at all.
    Status save_png(std::string_view path) const;
};

/// A window for the RenderPlugin to draw in, with OpenGL 4.1 or else OpenGL ES 3.0. Use it only on the thread that
/// opened it.
class Window {
public:
    static constexpr bool shoal_transient = true;

    /// Opens a window. Where there is no display, the window draws off screen instead, with the same pixels.
    static Result<Window> open(const WindowOptions& options = {});

    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;
    ~Window();

    /// Whether the window is on a display, and not off screen.
    bool on_screen() const;

    /// The window's size in points. `set_size` keeps it within the largest that the display has room for. In a browser
    /// the page decides the size.
    ivec2 size() const;
    ivec2 largest_size() const;
    void set_size(ivec2 points);
    /// Full screen covers the display at its present resolution.
    bool is_full_screen() const;
    void set_full_screen(bool is_on);

    /// The system's clipboard, as UTF-8.
    std::string clipboard() const;
    void set_clipboard(const std::string& text);
    /// Has what is typed fed to the Input as text, through any input method, which shows its candidates beside this
    /// rectangle of the Canvas.
    void start_text_input(vec2 low, vec2 high);
    void stop_text_input();

    /// A screenshot of the last picture, or an empty image if there has been none.
    Image capture() const;

    /// Constructs a RenderPass with this window's OpenGL context current, and draws it in every picture from now on.
    /// Within a stage, passes run in the order of adding. The pass is destroyed with the window.
    ///
    /// The window keeps copies of the arguments, so use `std::ref` for a reference. A browser may lose the context, and
    /// the pass is then destroyed and constructed anew, at the same address.
    template <class Pass, class... Args>
    Pass& add_pass(const Args&... args) {
        make_current();
        auto pass = std::make_unique<Pass>(args...);
        Pass& added = *pass;
        adopt_pass(std::move(pass), [&added, args...]() noexcept {  // NOLINT(bugprone-exception-escape)
            std::destroy_at(&added);
            std::construct_at(&added, args...);
        });
        return added;
    }

private:
    friend class detail::PlatformWindow;

    explicit Window(std::unique_ptr<detail::PlatformWindow> platform);

    void make_current() const;
    void adopt_pass(std::unique_ptr<RenderPass> pass, Function<void()> remake);

    std::unique_ptr<detail::PlatformWindow> platform_;
};

}  // namespace shoal
