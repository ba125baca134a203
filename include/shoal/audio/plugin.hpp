#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// Adds the singletons Speaker and SoundListeners unless they are there, plays each SoundSource, and lets scenes name
/// sound files. It connects the speaker once the app has a window on a screen, so servers and tests stay silent.
struct AudioPlugin {
    void build(App& app) const;
};

}  // namespace shoal
