#include "screen.hpp"

namespace tool {
namespace {

shoal::Error no_graphics() {
    return {"this shoal was built with SHOAL_GRAPHICS=OFF: use --headless and no --screenshot"};
}

}  // namespace

shoal::Result<bool> open_screen(shoal::App& /*app*/, const ScreenOptions& /*options*/,
                                shoal::FunctionRef<void()> /*add_views*/) {
    return no_graphics();
}

bool debugger_is_open(const shoal::App& /*app*/) { return false; }

shoal::Status save_screenshot(shoal::App& /*app*/, std::string_view /*path*/) { return no_graphics(); }

std::vector<Stat> picture_stats(const shoal::World& /*world*/) { return {}; }

}  // namespace tool
