#include "navigation/search/passages.hpp"

#include <shoal/navigation/space.hpp>

#include "navigation/search/world_frames.hpp"

namespace shoal::detail {
namespace nav {
namespace {

/// The unit normal of the side of a shadow that runs along an arm. It is zero for an upright arm, which has no side.
vec2 side_normal(vec3 arm) { return unit_or_zero({arm.z, -arm.x}); }

}  // namespace

float Footprint::extent(vec2 direction) const {
    const vec3 along = glm::abs(at_height(direction, 0) * arms);
    return along.x + along.y + along.z;
}

bool Footprint::covers(vec2 point, float margin) const {
    return std::ranges::all_of(std::array{arms[0], arms[1], arms[2]}, [&](vec3 arm) {
        const vec2 normal = side_normal(arm);
        return std::abs(glm::dot(point - flat(center), normal)) <= extent(normal) + margin;
    });
}

bool Footprint::closes(const Mesh& mesh, std::uint32_t polygon) const {
    const auto heights =
        std::span(mesh.corner_heights).subspan(mesh.polygons[polygon].first_edge, mesh.polygons[polygon].edge_count);
    const auto [lowest, highest] = std::ranges::minmax(heights);
    if (!reaches(lowest + mesh.outline.max_step, highest + mesh.outline.agent_height)) return false;

    // The separating axis test, with the shadow grown by the agent's radius. Shapes that only touch are apart.
    const float margin = mesh.outline.agent_radius - edge_tolerance;
    for (const Edge& edge : mesh.edges_of(polygon)) {
        if (edge.beyond(flat(center)) > extent(edge.normal) + margin) return false;
    }
    for (int arm = 0; arm < 3; ++arm) {
        const vec2 normal = side_normal(arms[arm]);
        float low = INFINITY;
        float high = -INFINITY;
        for (const Edge& edge : mesh.edges_of(polygon)) {
            low = std::min(low, glm::dot(edge.start - flat(center), normal));
            high = std::max(high, glm::dot(edge.start - flat(center), normal));
        }
        if (normal != vec2(0) && std::max(low, -high) > extent(normal) + margin) return false;
    }
    return true;
}

void each_obstacle(const World& world, FunctionRef<void(Entity, const NavObstacle&, const Footprint&)> visit) {
    WorldFrames frames(world);
    world.query<const NavObstacle>().each([&](Entity entity, const NavObstacle& obstacle) {
        const mat4x3 frame = frames.frame_of(entity);
        const vec3 half = obstacle.size * 0.5F;
        visit(entity, obstacle, {frame[3], mat3(frame[0] * half.x, frame[1] * half.y, frame[2] * half.z)});
    });
}

std::optional<Arc> arc_of(const Surface& surface, Entity entity, const NavLink& link) {
    const Place start = surface.nearest(link.start);
    const Place end = surface.nearest(link.end);
    if (std::max(glm::distance(start.point, link.start), glm::distance(end.point, link.end)) > NavLink::max_gap)
        return std::nullopt;
    return Arc{entity, start.polygon, end.polygon, start.point, end.point, link.penalty};
}

bool find_passages(const World& world, const Mesh& mesh, Passages& passages) {
    bool is_complete = true;
    passages.closed.assign((mesh.size() + 63) / 64, 0);
    each_obstacle(world, [&](Entity /*entity*/, const NavObstacle& obstacle, const Footprint& print) {
        const bool is_valid = obstacle.shoal_validate() && print.is_valid();
        is_complete = is_complete && is_valid;
        if (!is_valid || !obstacle.enabled) return;
        const Bounds box = print.bounds().padded(mesh.outline.agent_radius);
        mesh.each_in_squares(mesh.square_of(flat(box.low)), mesh.square_of(flat(box.high)), [&](std::uint32_t polygon) {
            if (print.closes(mesh, polygon)) passages.closed[polygon / 64] |= std::uint64_t{1} << polygon % 64;
        });
    });

    passages.arcs.clear();
    world.query<const NavLink>().each([&](Entity entity, const NavLink& link) {
        const std::optional<Arc> arc = link.shoal_validate() ? arc_of({mesh, passages}, entity, link) : std::nullopt;
        is_complete = is_complete && arc;
        if (!arc || !link.enabled || passages.is_closed(arc->from) || passages.is_closed(arc->to)) return;
        passages.arcs.push_back(*arc);
        if (link.two_way) passages.arcs.push_back({entity, arc->to, arc->from, arc->end, arc->start, arc->penalty});
    });
    std::ranges::sort(passages.arcs, {},
                      [](const Arc& arc) { return std::tuple(arc.from, arc.link, arc.start.x, arc.start.z); });
    return is_complete;
}

}  // namespace nav

void declare_navigation_reads(ParameterContext binding) {
    binding.declare(binding.world.query<const NavObstacle, Optional<const Position>, Optional<const Rotation>,
                                        Optional<const Scale>, Optional<const Parent>, Optional<const LocalToWorld>>());
    binding.declare(binding.world.query<const NavLink>());
    binding.needs.access.uses.push_back(singleton_use<const NavMesh>());
}

}  // namespace shoal::detail
