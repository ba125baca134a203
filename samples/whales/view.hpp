#pragma once

#include <shoal/app.hpp>

namespace whales {

/// Draws and sounds the game, and seats a player if the window is on a screen. It needs the RenderPlugin.
struct View {
    static void build(shoal::App& app);
};

}  // namespace whales
