#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// All that a world needs to say how it looks, with or without a window: the TransformPlugin, the Assets singleton, the
/// forms with which scenes name files, and "visual.playback", which moves each Playback on at the end of a tick.
struct VisualPlugin {
    static void build(App& app);
};

}  // namespace shoal
