#pragma once

#include <shoal/navigation/path.hpp>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// The edges that a walk crosses, each as the half that belongs to the polygon it leaves.
using Corridor = std::vector<std::uint32_t>;

/// Appends the corners of the shortest walk from `from` to `to` that passes each wall on the same side as the corridor
/// does, without its two ends. The corridor is moved to hold that walk.
void pull_taut(const Surface& surface, vec2 from, vec2 to, Corridor& corridor, std::vector<NavCorner>& corners);

}  // namespace shoal::detail::nav
