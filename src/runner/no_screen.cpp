#include "runner/screen.hpp"

namespace shoal::detail::runner {
namespace {

Error no_graphics() { return {"Shoal was built with SHOAL_GRAPHICS=OFF: use --headless and no --screenshot"}; }

}  // namespace

Result<bool> open_screen(App& /*app*/, const ScreenOptions& /*options*/, FunctionRef<void()> /*add_views*/) {
    return no_graphics();
}

void print_in_each_frame(App& /*app*/, std::string (* /*text*/)(const World& world)) {}

bool debugger_is_open(const App& /*app*/) { return false; }

void present_unseen(App& /*app*/) {}

void draw_screenshot(App& /*app*/) {}

Status save_screenshot(App& /*app*/, std::string_view /*path*/) { return no_graphics(); }

std::vector<std::uint8_t> screenshot_pixels(App& /*app*/) { return {}; }

std::vector<Stat> render_stats(const World& /*world*/) { return {}; }

}  // namespace shoal::detail::runner
