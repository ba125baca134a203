#include <shoal/navigation/plugin.hpp>

#include <shoal/core/float_mode.hpp>

#include "navigation/crowd/flow_fields.hpp"
#include "navigation/crowd/links.hpp"
#include "navigation/search/passages.hpp"
#include "navigation/validation.hpp"

namespace shoal {
namespace detail::nav {
namespace {

constexpr std::size_t max_drawn_agents = 20'000;
/// Lines lie a little over the ground, where they do not flicker (z-fighting).
constexpr vec3 lift{0, 0.04F, 0};

constexpr vec4 wall_color{0.2F, 0.9F, 1, 1};
constexpr vec4 portal_color{0.1F, 0.4F, 0.55F, 1};
constexpr vec4 closed_color{1, 0.25F, 0.2F, 1};
constexpr vec4 link_color{1, 0.4F, 1, 1};
constexpr vec4 unused_color{0.55F, 0.55F, 0.55F, 1};
constexpr vec4 partial_color{1, 0.55F, 0.1F, 1};
constexpr std::array<vec4, 4> goal_colors{
    {{0.3F, 1, 0.4F, 1}, {1, 1, 0.4F, 1}, {0.5F, 0.6F, 1, 1}, {1, 0.6F, 0.8F, 1}}};

void draw_arrow(const DebugDraw& lines, vec3 from, vec3 to, vec4 color) {
    const vec3 back = (from - to) * 0.3F;
    const vec3 side = vec3(back.z, 0, -back.x) * 0.5F;
    lines.line(from, to, color);
    lines.line(to, to + back + side, color);
    lines.line(to, to + back - side, color);
}

/// Draws a level circle, as an octagon.
void draw_ring(const DebugDraw& lines, vec3 center, float radius, vec4 color) {
    vec2 arm(radius, 0);
    for (int side = 0; side < 8; ++side) {
        const vec2 next = vec2(arm.x - arm.y, arm.x + arm.y) * std::sqrt(0.5F);
        lines.line(center + at_height(arm, 0), center + at_height(next, 0), color);
        arm = next;
    }
}

void draw_polygons(const Surface& surface, const DebugDraw& lines) {
    const Mesh& mesh = surface.mesh;
    for (std::uint32_t index = 0; index < mesh.size(); ++index) {
        const Polygon& polygon = mesh.polygons[index];
        for (std::uint32_t edge = polygon.first_edge; edge < polygon.end_edge(); ++edge) {
            const std::uint32_t other = mesh.edges[edge].neighbor;
            if (other < index) continue;
            vec4 color = other == none ? wall_color : portal_color;
            if (surface.passages.is_closed(index) || (other != none && surface.passages.is_closed(other)))
                color = closed_color;
            lines.line(mesh.corner(edge) + lift, mesh.corner(polygon.after(edge)) + lift, color);
        }
    }
}

void draw_link(const NavLink& link, const DebugDraw& lines) {
    constexpr float steps = 8;
    const vec4 color = link.enabled ? link_color : unused_color;
    const auto at = [&](int step) {
        return point_on_arc(link.start, link.end, link.manual ? 0 : link.arc, static_cast<float>(step) / steps) + lift;
    };
    for (int step = 0; step < static_cast<int>(steps); ++step) lines.line(at(step), at(step + 1), color);
    draw_ring(lines, link.start + lift, link.radius, color);
    if (link.two_way) draw_ring(lines, link.end + lift, link.radius, color);
}

void draw_field(const Mesh& mesh, const FlowSolver& field, const DebugDraw& lines) {
    for (std::uint32_t polygon = 0; polygon < mesh.size(); ++polygon) {
        const FlowCell& cell = field.cell(polygon);
        if (cell.target == none) continue;
        const FlowTarget& target = field.target(cell);
        const vec4 color = target.is_partial ? partial_color : goal_colors[target.goal % goal_colors.size()];
        const vec3 center = at_height(mesh.polygons[polygon].center, mesh.polygons[polygon].height) + lift;
        const vec3 half = at_height(cell.direction, 0) * (0.3F * std::sqrt(mesh.polygons[polygon].area));
        if (target.place.polygon == polygon) {
            draw_ring(lines, target.place.point + lift, 0.25F, color);
        } else {
            draw_arrow(lines, center - half, center + half, color);
        }
    }
}

void draw_path(vec3 from, const NavDestination& destination, const DebugDraw& lines) {
    const std::vector<NavCorner>& corners = destination.path.corners;
    for (std::size_t i = destination.memory.corner; i < corners.size(); ++i) {
        lines.line(from, corners[i].point + lift, destination.path.partial ? partial_color : DebugDraw::yellow);
        from = corners[i].point + lift;
    }
}

}  // namespace
}  // namespace detail::nav

void draw_nav_mesh(const World& world, const DebugDraw& lines) {
    using namespace detail::nav;
    const auto* const mesh = world.try_singleton<NavMesh>();
    if (!lines.enabled || !mesh || !mesh->data()) return;
    Passages passages;
    find_passages(world, *mesh->data(), passages);
    draw_polygons({*mesh->data(), passages}, lines);
    each_obstacle(world, [&](Entity /*entity*/, const NavObstacle& obstacle, const Footprint& print) {
        detail::each_edge_of_box(vec3(-1), vec3(1), [&](vec3 from, vec3 to) {
            lines.line(print.center + print.arms * from, print.center + print.arms * to,
                       obstacle.enabled ? closed_color : unused_color);
        });
    });
    world.query<const NavLink>().each([&](const NavLink& link) { draw_link(link, lines); });
}

void draw_flow_fields(const World& world, const DebugDraw& lines) {
    using namespace detail::nav;
    const DefaultFloatMode float_mode;
    const Mesh* const mesh = usable_mesh(world);
    if (!lines.enabled || !mesh) return;
    world.query<const FlowField>().each([&](Entity entity, const FlowField& field) {
        const FlowInputs& inputs = field.memory.followed;
        if (!fits(inputs, *mesh)) return;
        const FlowFields::Field* const cached = world.cache<FlowFields>().find(entity);
        if (cached && cached->followed.has(*mesh, inputs)) return draw_field(*mesh, cached->followed, lines);
        // No step has run since a restore, so the cache holds another moment.
        FlowSolver solver;
        solver.start(*mesh, inputs);
        solver.advance(*mesh, mesh->size());
        draw_field(*mesh, solver, lines);
    });
}

void draw_nav_agents(const World& world, const DebugDraw& lines) {
    using namespace detail::nav;
    if (!lines.enabled) return;
    std::size_t drawn = 0;
    world.query<const NavAgent, const Position, Optional<const NavDestination>>().each(
        [&](const NavAgent& agent, const Position& position, const NavDestination* destination) {
            if (++drawn > max_drawn_agents) return;
            const vec3 feet = position.value - vec3(0, agent.base_offset, 0) + lift;
            vec4 color = agent.status == NavStatus::arrived ? goal_colors[0] : vec4(1);
            if (agent.partial) color = partial_color;
            if (agent.status == NavStatus::idle) color = unused_color;
            if (agent.status == NavStatus::on_link) color = link_color;
            draw_ring(lines, feet, agent.radius, color);
            lines.line(feet, feet + at_height(agent.memory.velocity, 0) * 0.25F, color);
            if (destination) draw_path(feet, *destination, lines);
        });
}

}  // namespace shoal
