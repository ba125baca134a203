#pragma once

#include <shoal/navigation/agent.hpp>

#include "navigation/crowd/flow_fields.hpp"

namespace shoal::detail::nav {

/// Where an agent's route leads it in this tick, before it minds the other agents.
struct Course {
    /// A unit vector, or zero.
    vec2 heading{0};
    /// The length of the rest of the route.
    float distance = 0;
    /// The cost of the rest of the route. Of two agents, the one with the lower has the right of way.
    float rank = 0;
    /// The same for agents whose ranks can be compared: those of one flow field, or with one destination.
    std::uint32_t party = 0;
    Entity goal = {};
    bool is_partial = false;
    /// The arc that the agent is walking up to, with nothing in between, or null.
    const Arc* arc = nullptr;
};

/// The course of an agent on a flow field, or nothing if the field has no way from there.
std::optional<Course> follow_field(const Surface& surface, const FlowFields::Field& field, const Place& place);

/// The course of an agent on its path, or nothing if it has none. It moves on to later corners as they come into view.
std::optional<Course> follow_path(const Surface& surface, NavDestination& destination, const Place& place);

}  // namespace shoal::detail::nav
