#include <shoal/render/window.hpp>

#include "render/overlay.hpp"
#include "render/screen.hpp"

namespace shoal {

Window::Window(std::unique_ptr<detail::Screen> screen) : screen_(std::move(screen)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

Result<Window> Window::open(const WindowOptions& options) {
    Result<std::unique_ptr<detail::Screen>> screen = detail::Screen::open(options);
    if (!screen) return screen.error();
    return Window(*std::move(screen));
}

bool Window::on_screen() const { return screen_->on_screen(); }

Image Window::capture() const { return screen_->capture(); }

SDL_Window* detail::Overlay::attach(Window& window) { return Screen::of(window).set_overlay(this); }

void detail::Overlay::detach(Window& window) { Screen::of(window).set_overlay(nullptr); }

}  // namespace shoal
