#pragma once

#include <shoal/core/result.hpp>
#include <shoal/navigation/detail/passages.hpp>
#include <shoal/navigation/path.hpp>

namespace shoal {

class World;

/// What an agent did in the last step.
enum class NavStatus : std::uint8_t {
    /// It has nowhere to go, or waits for its first path or flow field.
    idle,
    /// It is on its way, though a crowd may hold it up.
    moving,
    /// It is within `stop_distance` of the end of its route.
    arrived,
    /// It is crossing an off-mesh link.
    on_link
};
SHOAL_REFLECT_ENUM(NavStatus, idle, moving, arrived, on_link);

namespace detail::nav {

/// What an agent carries from one step to the next.
struct AgentMemory {
    std::uint32_t polygon = none;
    /// The Position with which the last step left the agent. Any other is a teleport.
    vec3 position{0};
    /// The velocity of its own walking, in x and z.
    vec2 velocity{0};
    /// How high a knockback has thrown it over the mesh.
    float altitude = 0;
    /// How much of its link it has crossed, from 0 to 1.
    float progress = 0;
};
SHOAL_DETAIL_DESCRIBE(AgentMemory, polygon, position, velocity, altitude, progress);

/// How far an agent has got on its path, and what the path was planned for.
struct PathMemory {
    /// The corner that the agent makes for.
    std::uint32_t corner = 0;
    vec3 goal{0};
    /// A hash of the obstacles and links.
    std::uint64_t passages = 0;
    /// For how many ticks a new path has been due.
    std::uint32_t waited = 0;
};
SHOAL_DETAIL_DESCRIBE(PathMemory, corner, goal, passages, waited);

}  // namespace detail::nav

/// An entity that walks on the navigation mesh, and keeps clear of other agents. The step writes its Position and
/// Velocity, and adds those that it lacks. If it has a Rotation, that turns to face where it goes. Write the Position
/// to teleport it to the nearest point of the mesh. Nothing else may move it, so it has no parent, Body or
/// CharacterController. A Collider alone moves with it.
struct NavAgent {
    /// The entity whose FlowField it follows, unless it has a NavDestination.
    Entity flow = {};
    /// Its top speed over the ground, in metres a second.
    float speed = 3.5F;
    /// How fast it gains speed and turns, and how fast a knockback dies down.
    float acceleration = 20;
    /// Its size among other agents. How far it keeps from walls is baked into the mesh.
    float radius = 0.4F;
    /// It stops this near to the end of its route.
    float stop_distance = 0.5F;
    /// How far its Position lies over its feet.
    float base_offset = 0;

    /// A velocity that is not its own: add to it for a blast or a blow. The agent slides over the mesh, and an upward
    /// part makes it fly above the mesh, but it passes no wall or ledge.
    vec3 knockback{0};

    // The step writes the fields below.

    NavStatus status = NavStatus::idle;
    /// Whether its goal is off the mesh or out of reach, so that its route ends at the nearest point that is not.
    bool partial = false;
    /// The entity that it is going to, if any.
    Entity goal = {};
    /// About how many metres of its route are left.
    float distance = 0;
    /// The NavLink that it is on, with the points of the mesh at which it got on and will get off.
    Entity link = {};
    vec3 link_start{0};
    vec3 link_end{0};

    detail::nav::AgentMemory memory = {};

    /// Whether it has arrived at its goal itself.
    bool reached() const { return status == NavStatus::arrived && !partial; }
    /// Takes it off its link. It goes on from the point of the mesh that is nearest to its Position.
    void leave_link() {
        link = {};
        memory.polygon = detail::nav::none;
    }

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(NavAgent, flow, speed, acceleration, radius, stop_distance, base_offset, knockback, status, partial, goal,
              distance, link, link_start, link_end, memory);

/// Sends a NavAgent along a path of its own. The path is planned anew when the destination moves, when obstacles or
/// links change, and when the agent is pushed out of sight of it.
struct NavDestination {
    /// Where to go, in world space.
    vec3 point{0};
    /// If set, the step keeps `point` at this entity's Position for as long as it has one.
    Entity target = {};

    /// The path that the agent follows, which the step writes.
    NavPath path = {};
    detail::nav::PathMemory memory = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(NavDestination, point, target, path, memory);

}  // namespace shoal
