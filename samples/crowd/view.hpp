#pragma once

#include <shoal/app.hpp>

namespace crowd {

/// A plugin that adds the camera, the weather and the HUD. Add it after the scene and the RenderPlugin.
struct View {
    static void build(shoal::App& app);
};

}  // namespace crowd
