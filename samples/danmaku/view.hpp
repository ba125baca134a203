#pragma once

#include <shoal/app.hpp>

namespace danmaku {

/// A plugin that draws the field and the HUD. In a window on a screen, it also hands the ship from the autopilot to the
/// keys. Add it after the scene and the RenderPlugin.
struct View {
    static void build(shoal::App& app);
};

}  // namespace danmaku
