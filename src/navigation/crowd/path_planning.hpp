#pragma once

#include <shoal/navigation/plugin.hpp>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// Plans the paths that are due, those that have waited longest first, until `budget` nodes have been expanded.
void plan_paths(World& world, const Surface& surface, std::uint32_t budget, NavigationStats& stats);

}  // namespace shoal::detail::nav
