#pragma once

#include <shoal/app/app.hpp>

namespace microworld {

/// Adds the first-person camera, the sky and the HUD to an app that has the RenderPlugin and an open world.
struct View {
    static void build(shoal::App& app);
};

}  // namespace microworld
