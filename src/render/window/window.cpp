#include <shoal/render/window.hpp>

#include <shoal/core/detail/glue.hpp>
#include <shoal/render/overlay.hpp>
#include <shoal/render/pass.hpp>

#include "render/hud/fonts.hpp"
#include "render/window/platform_window.hpp"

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

void Window::adopt_pass(std::unique_ptr<RenderPass> pass) { platform_->add_pass(std::move(pass)); }

SDL_Window* WindowOverlay::attach(Window& window) { return detail::PlatformWindow::of(window).set_overlay(this); }

void WindowOverlay::detach(Window& window) { detail::PlatformWindow::of(window).set_overlay(nullptr); }

std::span<const char* const> WindowOverlay::cjk_font_paths() { return detail::cjk_fonts; }

}  // namespace shoal
