#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

/// An off-mesh link, on any entity: a jump, a ladder or a lift between two points of the navigation mesh.
struct NavLink {
    /// How far an end may be from the mesh.
    static constexpr float max_gap = 2;

    /// The ends, in world space. Each stands for the nearest point of the mesh.
    vec3 start{0};
    vec3 end{0};
    /// Whether it also leads from `end` to `start`.
    bool two_way = false;
    /// With false no route leads over it. Agents that are on it go on to its end.
    bool enabled = true;
    /// Routes count it as this many metres longer than it is.
    float penalty = 0;

    /// An agent gets on from this near to the end, and keeps its offset.
    float radius = 1;
    /// How many agents may be on it at once. The others queue, so 0 makes all wait, as for a lift that is away.
    std::uint32_t capacity = UINT32_MAX;

    /// With true your systems move the agents that are on it, until they call `NavAgent::leave_link`.
    bool manual = false;
    /// Otherwise an agent crosses at this speed, on a parabola that rises `arc` metres over the straight line.
    float speed = 5;
    float arc = 0.5F;

    Status shoal_validate() const;
};
SHOAL_REFLECT(NavLink, start, end, two_way, enabled, penalty, radius, capacity, manual, speed, arc);

}  // namespace shoal
