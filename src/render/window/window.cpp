#include <shoal/render/window.hpp>

#include <shoal/core/detail/glue.hpp>
#include <shoal/core/detail/platform.hpp>
#include <shoal/render/overlay.hpp>
#include <shoal/render/pass.hpp>

#include "render/hud/font_files.hpp"
#include "render/window/display.hpp"
#include "render/window/platform_window.hpp"

// After epoxy, which must be the first to declare OpenGL.
#include <SDL.h>

namespace shoal {

Window::Window(std::unique_ptr<detail::PlatformWindow> platform) : platform_(std::move(platform)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

Result<Window> Window::open(const WindowOptions& options) {
    Result<std::unique_ptr<detail::PlatformWindow>> platform = detail::PlatformWindow::open(options);
    if (!platform) return platform.error();
    Window window(*std::move(platform));
    // The linked features add their render passes, as the block world does.
    detail::Glue::attach_all(window);
    return window;
}

bool Window::on_screen() const { return platform_->on_screen(); }

Image Window::capture() const { return platform_->capture(); }

void Window::make_current() const { platform_->make_current(); }

void Window::adopt_pass(std::unique_ptr<RenderPass> pass, Function<void()> remake) {
    platform_->add_pass(std::move(pass), std::move(remake));
}

ivec2 Window::size() const { return platform_->points(); }

ivec2 Window::largest_size() const {
    if (detail::platform::is_web) return size();
    SDL_Rect display{0, 0, WindowOptions::max_side, WindowOptions::max_side};
    if (on_screen()) SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(platform_->native()), &display);
    return glm::max(ivec2(display.w, display.h), 1);
}

void Window::set_size(ivec2 points) {
    if (detail::platform::is_web) return;
    SDL_Window* const window = platform_->native();
    points = glm::clamp(points, ivec2(1), largest_size());
    SDL_SetWindowSize(window, points.x, points.y);
    const int middle = SDL_WINDOWPOS_CENTERED_DISPLAY(std::max(SDL_GetWindowDisplayIndex(window), 0));
    SDL_SetWindowPosition(window, middle, middle);
}

bool Window::is_full_screen() const { return detail::display::is_full_screen(platform_->native()); }

void Window::set_full_screen(bool is_on) {
    if (on_screen()) detail::display::set_full_screen(platform_->native(), is_on);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): SDL has a clipboard only while there is a window.
std::string Window::clipboard() const {
    return std::unique_ptr<char, void (*)(void*)>(SDL_GetClipboardText(), SDL_free).get();
}

void Window::set_clipboard(const std::string& text) { SDL_SetClipboardText(text.c_str()); }
// NOLINTEND(readability-convert-member-functions-to-static)

void Window::start_text_input(vec2 low, vec2 high) { platform_->set_caret(vec4(low, high)); }

void Window::stop_text_input() { platform_->set_caret({}); }

SDL_Window* WindowOverlay::attach(Window& window) { return detail::PlatformWindow::of(window).set_overlay(this); }

void WindowOverlay::detach(Window& window) { detail::PlatformWindow::of(window).set_overlay(nullptr); }

std::vector<std::string> WindowOverlay::cjk_font_paths() { return detail::system_cjk_fonts(); }

}  // namespace shoal
