#include "navigation/search/funnel.hpp"

namespace shoal::detail::nav {
namespace {

/// A turn of a walk, around one end of an edge of its corridor.
struct Bend {
    std::size_t portal;
    bool is_left;
};

vec2 end_of(const Edge& edge, bool is_left) { return is_left ? edge.end : edge.start; }

/// The funnel algorithm (string pulling): the turns of the shortest walk within a corridor.
void find_bends(const Mesh& mesh, vec2 from, vec2 to, const Corridor& corridor, std::vector<Bend>& bends) {
    struct Side {
        vec2 point;
        std::size_t portal;
    };
    bends.clear();
    vec2 apex = from;
    std::array<Side, 2> sides{{{from, 0}, {from, 0}}};
    for (std::size_t portal = 0; portal <= corridor.size(); ++portal) {
        const Edge* const edge = portal < corridor.size() ? &mesh.edges[corridor[portal]] : nullptr;
        // An edge that the apex lies on narrows nothing, and would open the funnel to a straight angle.
        const bool is_fresh = sides[0].point == apex && sides[1].point == apex;
        if (is_fresh && edge && squared(closest_on_segment(edge->start, edge->end, apex) - apex) < 4e-6F) continue;
        for (const bool is_left : {false, true}) {
            const vec2 point = edge ? end_of(*edge, is_left) : to;
            const float inward = is_left ? -1 : 1;
            Side& own = sides[is_left];
            const Side other = sides[!is_left];
            if (inward * cross(own.point - apex, point - apex) < 0) continue;
            if (inward * cross(other.point - apex, point - apex) <= 0) {
                own = {point, portal};
                continue;
            }
            bends.push_back({other.portal, !is_left});
            apex = other.point;
            portal = other.portal;
            sides = {other, other};
            break;
        }
    }
}

/// Copies a corridor without the steps that it takes straight back.
void append_step(const Mesh& mesh, Corridor& corridor, std::uint32_t edge) {
    if (!corridor.empty() && mesh.edges[corridor.back()].twin == edge) {
        corridor.pop_back();
    } else {
        corridor.push_back(edge);
    }
}

/// Finds the way around one end of an edge that leads to the same polygon as the edge does, but from the other side.
/// Returns false if a wall or an obstacle touches that vertex.
bool circle_vertex(const Surface& surface, std::uint32_t edge, bool is_left, Corridor& steps) {
    const Mesh& mesh = surface.mesh;
    const std::uint32_t last = mesh.edges[edge].neighbor;
    std::uint32_t polygon = mesh.edges[mesh.edges[edge].twin].neighbor;
    steps.clear();
    while (steps.size() < max_corners && !surface.passages.is_closed(polygon)) {
        if (polygon == last) return true;
        edge = is_left ? mesh.polygons[polygon].after(edge) : mesh.polygons[polygon].before(edge);
        if (mesh.edges[edge].neighbor == none) return false;
        steps.push_back(edge);
        polygon = mesh.edges[edge].neighbor;
        edge = mesh.edges[edge].twin;
    }
    return false;
}

}  // namespace

void pull_taut(const Surface& surface, vec2 from, vec2 to, Corridor& corridor, std::vector<NavCorner>& corners) {
    // The polygons are small, so the funnel alone would leave turns in open ground. Each round moves the corridor over
    // the vertices of such turns, until the walk turns only at walls.
    constexpr int max_rounds = 256;
    const Mesh& mesh = surface.mesh;
    std::vector<Bend> bends;
    Corridor moved;
    Corridor detour;
    for (int round = 1;; ++round) {
        find_bends(mesh, from, to, corridor, bends);
        moved.clear();
        std::size_t copied = 0;
        for (const Bend& bend : bends) {
            if (!circle_vertex(surface, corridor[bend.portal], bend.is_left, detour)) continue;
            for (; copied < bend.portal; ++copied) append_step(mesh, moved, corridor[copied]);
            for (const std::uint32_t edge : detour) append_step(mesh, moved, edge);
            ++copied;
        }
        if (copied == 0 || round == max_rounds) break;
        for (; copied < corridor.size(); ++copied) append_step(mesh, moved, corridor[copied]);
        corridor.swap(moved);
    }

    // A vertex that the walk passes in a straight line is no corner.
    vec2 last = from;
    const auto vertex = [&](const Bend& bend) {
        return mesh.corner(bend.is_left ? mesh.edges[corridor[bend.portal]].twin : corridor[bend.portal]);
    };
    for (std::size_t i = 0; i < bends.size(); ++i) {
        const vec3 point = vertex(bends[i]);
        const vec2 next = i + 1 < bends.size() ? flat(vertex(bends[i + 1])) : to;
        if (squared(closest_on_segment(last, next, flat(point)) - flat(point)) < 1e-8F) continue;
        corners.push_back({point});
        last = flat(point);
    }
}

}  // namespace shoal::detail::nav
