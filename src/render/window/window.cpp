#include <shoal/render/window.hpp>

#include "render/overlay.hpp"
#include "render/window/platform_window.hpp"

namespace shoal {

Window::Window(std::unique_ptr<detail::PlatformWindow> screen) : platform_(std::move(screen)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

Result<Window> Window::open(const WindowOptions& options) {
    Result<std::unique_ptr<detail::PlatformWindow>> screen = detail::PlatformWindow::open(options);
    if (!screen) return screen.error();
    return Window(*std::move(screen));
}

bool Window::on_screen() const { return platform_->on_screen(); }

Image Window::capture() const { return platform_->capture(); }

SDL_Window* detail::Overlay::attach(Window& window) { return PlatformWindow::of(window).set_overlay(this); }

void detail::Overlay::detach(Window& window) { PlatformWindow::of(window).set_overlay(nullptr); }

}  // namespace shoal
