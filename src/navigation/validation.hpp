#pragma once

#include <shoal/ecs/groups.hpp>
#include <shoal/ecs/terms.hpp>
#include <shoal/navigation/agent.hpp>
#include <shoal/physics/body.hpp>
#include <shoal/physics/character.hpp>

#include "navigation/mesh/mesh.hpp"

namespace shoal::detail::nav {

/// The largest speed, in metres a second.
inline constexpr float max_speed = 1000;
/// The largest `FlowField::congestion`.
inline constexpr float max_congestion = 100;

/// Singleton: the digest of the mesh that the polygons in agents and flow fields are counted on.
struct NavMeshDigest {
    std::uint64_t value = 0;
};
SHOAL_REFLECT(NavMeshDigest, value);

/// The world's mesh, or null if it has none, or if its state was made on another.
const Mesh* usable_mesh(const World& world);

/// Narrows a query of agents to those that nothing but the step moves. The others are wrong, and are left out.
using WithoutOtherMover = Without<Parent, Body, CharacterController>;

/// Calls `check(name, value, low, high)` for the numbers of an agent, until it returns false.
template <class F>
bool each_range(const NavAgent& agent, const F& check) {
    const auto check_vector = [&](const char* name, auto vector, float limit) {
        for (int axis = 0; axis < vector.length(); ++axis) {
            if (!check(name, vector[axis], -limit, limit)) return false;
        }
        return true;
    };
    return check("speed", agent.speed, 0, max_speed) && check("acceleration", agent.acceleration, 0.01F, 1e6F) &&
           check("radius", agent.radius, 0.01F, 100) && check("stop_distance", agent.stop_distance, 0, 1e6F) &&
           check("base_offset", agent.base_offset, -100, 100) &&
           check_vector("knockback", agent.knockback, max_coordinate) &&
           check_vector("memory.velocity", agent.memory.velocity, 2 * max_speed) &&
           check("memory.altitude", agent.memory.altitude, 0, max_coordinate) &&
           (!agent.link || (check_vector("link_start", agent.link_start, max_coordinate) &&
                            check_vector("link_end", agent.link_end, max_coordinate) &&
                            check("memory.progress", agent.memory.progress, 0, 1)));
}

/// Whether `shoal_validate` would pass an agent's numbers. It is quick enough for every agent in every tick.
inline bool is_valid(const NavAgent& agent) {
    return each_range(
        agent, [](const char* /*name*/, float value, float low, float high) { return is_within(value, low, high); });
}

}  // namespace shoal::detail::nav
