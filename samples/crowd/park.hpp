#pragma once

#include <shoal/app.hpp>

namespace crowd {

/// Adds the shader "crowd.meadow", the model "crowd.tree" and the baker of Tree.
void add_park(shoal::App& app);

}  // namespace crowd
