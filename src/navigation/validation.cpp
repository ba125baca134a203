#include "navigation/validation.hpp"

#include <shoal/core/float_mode.hpp>
#include <shoal/navigation.hpp>

#include "navigation/search/passages.hpp"

namespace shoal {
namespace detail::nav {
namespace {

/// Checks numbers one after another, and keeps the first error.
class RangeCheck {
public:
    /// `basis` says where limits come from that are not plain constants.
    RangeCheck& operator()(const char* name, float value, float low, float high, const char* basis = "") {
        if (status_ && !is_within(value, low, high))
            status_ = Error{concat({name, " must be from ", low, " to ", high, basis, ", not ", value})};
        return *this;
    }
    RangeCheck& operator()(const char* name, vec3 value, float low = -max_coordinate, float high = max_coordinate,
                           const char* basis = "") {
        for (int axis = 0; axis < 3; ++axis) (*this)(name, value[axis], low, high, basis);
        return *this;
    }

    Status status() const { return status_; }

private:
    Status status_;
};

std::string hexadecimal(std::uint64_t digest) {
    std::string text;
    for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[digest >> shift & 15];
    return text;
}

Status check_mesh(const World& world) {
    if (usable_mesh(world)) return {};
    const auto* const mesh = world.try_singleton<NavMesh>();
    const auto* const digest = world.try_singleton<NavMeshDigest>();
    if (!mesh || !mesh->data()) {
        if (world.query<With<NavAgent>>().empty()) return {};
        return Error{"the world has agents, but no navigation mesh: call set_nav_mesh"};
    }
    if (!digest || digest->value == 0) return Error{"the world's state names no navigation mesh: call set_nav_mesh"};
    return Error{concat({"the world's state was made on the navigation mesh ", hexadecimal(digest->value),
                         ", but it has the mesh ", hexadecimal(mesh->digest()),
                         ": call set_nav_mesh with the first to go on, or with the second to move the agents to it"})};
}

}  // namespace

const Mesh* usable_mesh(const World& world) {
    const auto* const mesh = world.try_singleton<NavMesh>();
    const auto* const digest = world.try_singleton<NavMeshDigest>();
    return mesh && digest && mesh->digest() == digest->value ? mesh->data() : nullptr;
}

}  // namespace detail::nav

Status NavBakeSettings::shoal_validate() const {
    detail::nav::RangeCheck check;
    check("cell_size", cell_size, 0.01F, 10)("cell_height", cell_height, 0.005F, 10);
    check("agent_radius", agent_radius, 0, std::min(100 * cell_size, 100.0F), " (at most 100 times cell_size)");
    // Recast counts headroom in 8 bits, and needs 3 voxels of it.
    check("agent_height", agent_height, 3 * cell_height, std::min(250 * cell_height, 100.0F),
          " (3 to 250 times cell_height)");
    check("max_step", max_step, 0, agent_height / 2, " (half of agent_height)");
    check("max_slope", max_slope, 0, 1.5F, " radians");
    check("polygon_size", polygon_size, cell_size, 100, " (at least cell_size)");
    if (region != Bounds()) {
        check("region.low", region.low, -detail::nav::max_extent, detail::nav::max_extent);
        check("each side of the region", region.sides(), cell_size, 2 * detail::nav::max_extent,
              " (at least cell_size)");
    }
    return check.status();
}

Status NavAgent::shoal_validate(const World& world, Entity owner) const {
    if (world.has<Parent>(owner))
        return Error{"an agent cannot have a parent, since it walks in world space: make it the root of its hierarchy"};
    if (world.has<CharacterController>(owner)) {
        return Error{
            "an agent cannot have a CharacterController, since both would move it: remove the NavAgent, and "
            "steer the character along a path from NavSpace"};
    }
    if (world.has<Body>(owner)) {
        return Error{
            "an agent cannot have a Body, since both would move it: remove the Body, and a Collider alone "
            "moves with the agent"};
    }
    detail::nav::RangeCheck check;
    detail::nav::each_range(*this, [&](const char* name, float value, float low, float high) {
        return static_cast<bool>(check(name, value, low, high).status());
    });
    return check.status();
}

Status NavDestination::shoal_validate() const {
    detail::nav::RangeCheck check;
    check("point", point);
    for (const NavCorner& corner : path.corners) check("path.corners", corner.point);
    return check.status();
}

Status FlowField::shoal_validate() const {
    if (goals.size() > max_goals)
        return Error{detail::concat({"there may be ", max_goals, " goals at most, not ", goals.size()})};
    return detail::nav::RangeCheck()("congestion", congestion, 0, detail::nav::max_congestion).status();
}

Status NavObstacle::shoal_validate() const { return detail::nav::RangeCheck()("size", size, 0).status(); }

Status NavLink::shoal_validate() const {
    detail::nav::RangeCheck check;
    check("start", start)("end", end)("penalty", penalty, 0, detail::nav::max_coordinate);
    check("radius", radius, 0.05F, 100)("speed", speed, 0.01F, detail::nav::max_speed)("arc", arc, 0, 1000);
    return check.status();
}

Status NavigationSettings::shoal_validate() const {
    detail::nav::RangeCheck check;
    check("flow_budget", static_cast<float>(flow_budget), 1, max_budget);
    check("path_budget", static_cast<float>(path_budget), 1, max_budget);
    return check("gravity", gravity, 0.01F, 1000).status();
}

Status check_navigation(const World& world) {
    using namespace detail::nav;
    const DefaultFloatMode float_mode;
    if (const auto* const settings = world.try_singleton<NavigationSettings>()) {
        if (const Status valid = settings->shoal_validate(); !valid)
            return Error{"NavigationSettings: " + valid.error().message};
    }
    Status first = check_mesh(world);
    const auto note = [&](Entity entity, const char* type, const Status& status) {
        if (first && !status) {
            first = Error{detail::concat(
                {"entity ", entity.index, ":", entity.generation, ": ", type, ": ", status.error().message})};
        }
    };
    world.query<const NavAgent, Optional<const Position>, Optional<const NavDestination>>().each(
        [&](Entity entity, const NavAgent& agent, const Position* position, const NavDestination* destination) {
            note(entity, "NavAgent", agent.shoal_validate(world, entity));
            if (position) note(entity, "Position", RangeCheck()("value", position->value).status());
            if (destination) note(entity, "NavDestination", destination->shoal_validate());
            if (!destination && world.alive(agent.flow) && !world.has<FlowField>(agent.flow))
                note(entity, "NavAgent", Error{"its flow is an entity without a FlowField"});
        });
    world.query<const FlowField>().each(
        [&](Entity entity, const FlowField& field) { note(entity, "FlowField", field.shoal_validate()); });
    each_obstacle(world, [&](Entity entity, const NavObstacle& obstacle, const Footprint& print) {
        note(entity, "NavObstacle", obstacle.shoal_validate());
        if (!print.is_valid()) note(entity, "NavObstacle", Error{"its pose is NaN, or over 1000000"});
    });
    const Mesh* const mesh = usable_mesh(world);
    world.query<const NavLink>().each([&](Entity entity, const NavLink& link) {
        note(entity, "NavLink", link.shoal_validate());
        if (first && mesh && !arc_of({*mesh, {}}, entity, link))
            note(entity, "NavLink", Error{detail::concat({"an end is over ", NavLink::max_gap, " m from the mesh"})});
    });
    return first;
}

}  // namespace shoal
