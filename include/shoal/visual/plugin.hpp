#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// All that a world needs to say how it looks, with or without a window: the TransformPlugin, the Assets singleton, the
/// forms with which scenes name files, and the system "visual.playback", which advances each Playback at the end of a
/// tick. It also adds the group "visual.late", which runs after a game's presentation systems and before the picture.
struct VisualPlugin {
    static void build(App& app);
};

}  // namespace shoal
