#pragma once

#include <shoal/runner/program.hpp>

namespace tool {

/// The samples, and the other plugins that a scene can list.
std::vector<shoal::cli::ScenePlugin> scene_plugins();

}  // namespace tool
