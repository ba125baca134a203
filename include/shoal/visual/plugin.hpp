#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// All that a world needs to say how it looks, with or without a window: the TransformPlugin, the Assets singleton, the
/// forms with which scenes name files, and the system "visual.playback", which advances each Playback at the end of a
/// tick.
struct VisualPlugin {
    static void build(App& app);
};

}  // namespace shoal
