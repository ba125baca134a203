#pragma once

#include <shoal/app.hpp>

namespace boids {

/// Draws the school inside its cube. Add it after the scene and the RenderPlugin.
struct View {
    static void build(shoal::App& app);
};

}  // namespace boids
