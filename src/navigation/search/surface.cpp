#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {
namespace {

/// Searches the grid in growing rings of squares, until no further one can hold a nearer point.
template <class Filter>
Place nearest_accepted(const Surface& surface, vec3 point, const Filter& accepts) {
    const Mesh& mesh = surface.mesh;
    Place best;
    float least = INFINITY;
    const auto consider = [&](std::uint32_t polygon) {
        if (!accepts(polygon)) return;
        const Place candidate = mesh.closest(polygon, flat(point));
        if (const float remoteness = surface.remoteness(point, candidate.point); remoteness < least) {
            least = remoteness;
            best = candidate;
        }
    };
    const ivec2 home = mesh.square_of(flat(point));
    const vec2 offset = flat(point) - mesh.outline.origin;
    const float outside = squared(offset - glm::clamp(offset, vec2(0), vec2(mesh.squares) * mesh.square_size));
    mesh.each_in_squares(home, home, consider);
    for (int ring = 1; ring < std::max(mesh.squares.x, mesh.squares.y); ++ring) {
        const float gap = static_cast<float>(ring - 1) * mesh.square_size;
        if (least <= outside + gap * gap) break;
        const ivec2 low = home - ring;
        const ivec2 high = home + ring;
        mesh.each_in_squares(low, {high.x, low.y}, consider);
        mesh.each_in_squares({low.x, high.y}, high, consider);
        mesh.each_in_squares({low.x, low.y + 1}, {low.x, high.y - 1}, consider);
        mesh.each_in_squares({high.x, low.y + 1}, {high.x, high.y - 1}, consider);
    }
    return best;
}

/// The point at which a segment that ends beyond an edge crosses it.
vec2 crossing_point(const Edge& edge, vec2 from, vec2 to) {
    const float before = std::max(-edge.beyond(from), 0.0F);
    return closest_on_segment(edge.start, edge.end, from + (to - from) * (before / (before + edge.beyond(to))));
}

}  // namespace

Place Surface::nearest(vec3 point) const {
    return nearest_accepted(*this, point, [](std::uint32_t /*polygon*/) { return true; });
}

Place Surface::nearest_open(vec3 point) const {
    return nearest_accepted(*this, point, [&](std::uint32_t polygon) { return !passages.is_closed(polygon); });
}

float Surface::remoteness(vec3 point, vec3 ground) const {
    const float rise = ground.y - point.y;
    const float apart = std::max(std::abs(rise) - mesh.outline.max_step, 0.0F) * (rise > 0 ? 4.0F : 0.5F);
    return squared(flat(ground - point)) + apart * apart;
}

bool Surface::stands_at(vec3 point, vec3 ground) const {
    // The mesh keeps a radius and up to a voxel from walls, so a character in a corner is about two radii off it.
    const float reach = 2 * mesh.outline.agent_radius + 0.05F;
    const float height = mesh.outline.agent_height;
    return squared(flat(ground - point)) <= reach * reach && is_within(point.y - ground.y, -height / 2, 1.5F * height);
}

std::uint32_t Surface::exit_edge(std::uint32_t polygon, vec2 from, vec2 to) const {
    // Of the edges that `to` lies beyond, it is the one that the line misses by least. That always finds one, however
    // things round. At a vertex an open edge wins, so that a line may graze a corner.
    const vec2 along = to - from;
    const float grace = edge_tolerance * (std::abs(along.x) + std::abs(along.y));
    std::uint32_t best = none;
    float least = INFINITY;
    for (std::uint32_t index = mesh.polygons[polygon].first_edge; index < mesh.polygons[polygon].end_edge(); ++index) {
        const Edge& edge = mesh.edges[index];
        if (edge.beyond(to) <= edge_tolerance) continue;
        float miss = std::max(cross(along, edge.start - from), cross(edge.end - from, along));
        if (!passages.lets_pass(polygon, edge.neighbor)) miss += 2 * grace;
        if (miss < least) {
            least = miss;
            best = index;
        }
    }
    return best;
}

Surface::Trace Surface::trace(const Place& from, vec2 to) const {
    const vec2 start = flat(from.point);
    std::uint32_t polygon = from.polygon;
    for (std::uint32_t steps = 0;; ++steps) {
        const std::uint32_t exit = exit_edge(polygon, start, to);
        if (exit == none) return {mesh.place(polygon, to), none};
        const Edge& edge = mesh.edges[exit];
        if (!passages.lets_pass(polygon, edge.neighbor) || steps == mesh.size())
            return {mesh.place(polygon, crossing_point(edge, start, to)), exit};
        polygon = edge.neighbor;
    }
}

bool Surface::sees(const Place& from, vec3 to) const {
    const Trace walk = trace(from, flat(to));
    return squared(flat(walk.end.point - to)) < 1e-4F &&
           std::abs(walk.end.point.y - to.y) < mesh.outline.agent_height / 2;
}

Place Surface::slide_across(const Place& from, vec2 to) const {
    constexpr int max_steps = 64;
    constexpr int max_walls = 3;
    vec2 reached = flat(from.point);
    std::uint32_t polygon = from.polygon;
    for (int steps = 0, walls = 0; steps < max_steps && walls < max_walls; ++steps) {
        const std::uint32_t exit = exit_edge(polygon, reached, to);
        if (exit == none) return mesh.place(polygon, to);
        const Edge& edge = mesh.edges[exit];
        reached = crossing_point(edge, reached, to);
        if (passages.lets_pass(polygon, edge.neighbor)) {
            polygon = edge.neighbor;
        } else {
            const vec2 tangent(-edge.normal.y, edge.normal.x);
            to = reached + tangent * glm::dot(to - reached, tangent);
            ++walls;
        }
    }
    return mesh.place(polygon, reached);
}

}  // namespace shoal::detail::nav
