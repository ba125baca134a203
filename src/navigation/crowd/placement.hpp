#pragma once

#include <shoal/navigation/agent.hpp>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// Whether an agent is where the last step left it on the mesh: not new, teleported or just off a link.
inline bool is_placed(const Mesh& mesh, const NavAgent& agent, vec3 position) {
    return agent.memory.polygon < mesh.size() && agent.memory.position == position;
}

/// Where a valid agent at this Position stands on the mesh.
inline Place place_of(const Surface& surface, const NavAgent& agent, vec3 position) {
    const vec3 feet = position - vec3(0, agent.base_offset, 0);
    if (!is_placed(surface.mesh, agent, position)) return surface.nearest(feet);
    return {feet - vec3(0, agent.memory.altitude, 0), agent.memory.polygon};
}

}  // namespace shoal::detail::nav
