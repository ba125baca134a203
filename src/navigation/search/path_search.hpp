#pragma once

#include <shoal/navigation/path.hpp>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// Replaces `path` with one from `start` to `goal`, or to the nearest point that can be reached. Returns how many nodes
/// that expanded, which is at most `max_nodes`.
std::uint32_t find_path(const Surface& surface, const Place& start, vec3 goal, std::uint32_t max_nodes, NavPath& path);

}  // namespace shoal::detail::nav
