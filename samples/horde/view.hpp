#pragma once

#include <shoal/app/app.hpp>

namespace horde {

/// Adds the camera, the keys, the particles, the sound and the HUD. It writes no state of the simulation.
struct View {
    static void build(shoal::App& app);
};

}  // namespace horde
