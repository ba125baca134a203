#pragma once

#include <shoal/app/app.hpp>

namespace microworld {

/// The player's eyes, the sky and the HUD, for an app that has the RenderPlugin and an open world.
struct View {
    static void build(shoal::App& app);
};

}  // namespace microworld
