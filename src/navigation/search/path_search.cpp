#include "navigation/search/path_search.hpp"

#include "navigation/search/frontier.hpp"
#include "navigation/search/funnel.hpp"

namespace shoal::detail::nav {
namespace {

/// A* over the ways into polygons. A node is a half-edge, or after those an arc, and then the start and the goal. The
/// point of an edge's node is its middle.
class PathSearch {
public:
    PathSearch(const Surface& surface, const Place& start, const Place& goal)
        : surface_(surface),
          mesh_(surface.mesh),
          arcs_(surface.passages.arcs),
          start_(start),
          goal_(goal),
          first_arc_(static_cast<std::uint32_t>(mesh_.edges.size())),
          start_node_(first_arc_ + static_cast<std::uint32_t>(arcs_.size())),
          goal_node_(start_node_ + 1),
          pages_(goal_node_ / page_size + 1) {}

    /// Returns whether it has found the goal.
    bool run(std::uint32_t max_nodes) {
        reach(start_node_, none, 0, flat(start_.point));
        while (!frontier_.empty()) {
            const std::uint32_t node = frontier_.pop();
            if (node == goal_node_) return true;
            if (std::exchange(record(node).is_expanded, true)) continue;
            if (expanded_.size() == max_nodes) break;
            expanded_.push_back(node);
            expand(node);
        }
        return false;
    }

    std::uint32_t expansions() const { return static_cast<std::uint32_t>(expanded_.size()); }

    /// Ends the search at the point nearest to `wish` that it has come to.
    void settle_for_nearest(vec3 wish) {
        float least = INFINITY;
        goal_ = start_;
        record(goal_node_).parent = start_node_;
        for (const std::uint32_t node : expanded_) {
            const Place candidate = mesh_.closest(polygon_of(node), flat(wish));
            if (const float remoteness = surface_.remoteness(wish, candidate.point); remoteness < least) {
                least = remoteness;
                goal_ = candidate;
                record(goal_node_).parent = node;
            }
        }
    }

    /// Pulls the walks between the links taut.
    void write_corners(std::vector<NavCorner>& corners) {
        std::vector<std::uint32_t> nodes;
        for (std::uint32_t node = record(goal_node_).parent; node != start_node_; node = record(node).parent)
            nodes.push_back(node);
        corners = {{start_.point}};
        Corridor corridor;
        const auto walk_to = [&](const NavCorner& end) {
            pull_taut(surface_, flat(corners.back().point), flat(end.point), corridor, corners);
            corners.push_back(end);
            corridor.clear();
        };
        for (; !nodes.empty(); nodes.pop_back()) {
            if (nodes.back() < first_arc_) {
                corridor.push_back(nodes.back());
                continue;
            }
            const Arc& arc = arcs_[nodes.back() - first_arc_];
            walk_to({arc.start, arc.link});
            corners.push_back({arc.end});
        }
        walk_to({goal_.point});
    }

private:
    struct Record {
        float cost = INFINITY;
        std::uint32_t parent = none;
        bool is_expanded = false;
    };
    static constexpr std::uint32_t page_size = 256;

    /// Records come in pages, so that a short search on a large mesh costs little.
    Record& record(std::uint32_t node) {
        std::unique_ptr<std::array<Record, page_size>>& page = pages_[node / page_size];
        if (!page) page = std::make_unique<std::array<Record, page_size>>();
        return (*page)[node % page_size];
    }

    std::uint32_t polygon_of(std::uint32_t node) const {
        if (node < first_arc_) return mesh_.edges[node].neighbor;
        return node == start_node_ ? start_.polygon : arcs_[node - first_arc_].to;
    }

    vec2 point_of(std::uint32_t node) const {
        if (node < first_arc_) return mesh_.edges[node].middle();
        return flat(node == start_node_ ? start_.point : arcs_[node - first_arc_].end);
    }

    void reach(std::uint32_t node, std::uint32_t parent, float cost, vec2 point) {
        Record& known = record(node);
        if (known.is_expanded || cost >= known.cost) return;
        known = {cost, parent};
        // Over the middles of the edges of squares, a walk has the octile distance. The extra thousandth breaks the
        // many ties in favour of nodes that are further along.
        const vec2 apart = glm::abs(flat(goal_.point) - point);
        frontier_.push(cost + 1.001F * (std::max(apart.x, apart.y) + 0.4142F * std::min(apart.x, apart.y)), node);
    }

    void expand(std::uint32_t node) {
        const std::uint32_t polygon = polygon_of(node);
        const vec2 here = point_of(node);
        const float cost = record(node).cost;
        const float slowness = surface_.passages.is_closed(polygon) ? closed_slowness : 1;
        const auto cost_to = [&](vec2 point) { return cost + slowness * glm::distance(here, point); };

        if (polygon == goal_.polygon) reach(goal_node_, node, cost_to(flat(goal_.point)), flat(goal_.point));
        for (std::uint32_t index = mesh_.polygons[polygon].first_edge; index < mesh_.polygons[polygon].end_edge();
             ++index) {
            const Edge& edge = mesh_.edges[index];
            if (edge.twin != node && surface_.passages.lets_pass(polygon, edge.neighbor))
                reach(index, node, cost_to(edge.middle()), edge.middle());
        }
        for (const Arc& arc : std::ranges::equal_range(arcs_, polygon, {}, &Arc::from)) {
            const float across = glm::distance(arc.start, arc.end) + arc.penalty;
            reach(first_arc_ + static_cast<std::uint32_t>(&arc - arcs_.data()), node, cost_to(flat(arc.start)) + across,
                  flat(arc.end));
        }
    }

    const Surface& surface_;
    const Mesh& mesh_;
    std::span<const Arc> arcs_;
    Place start_;
    Place goal_;
    std::uint32_t first_arc_;
    std::uint32_t start_node_;
    std::uint32_t goal_node_;
    std::vector<std::unique_ptr<std::array<Record, page_size>>> pages_;
    Frontier frontier_;
    std::vector<std::uint32_t> expanded_;
};

}  // namespace

std::uint32_t find_path(const Surface& surface, const Place& start, vec3 goal, std::uint32_t max_nodes, NavPath& path) {
    const Place open = surface.nearest_open(goal);
    const Place end = open ? open : start;
    path.partial = !surface.stands_at(goal, end.point);
    if (!surface.passages.is_closed(start.polygon) && surface.sees(start, end.point)) {
        path.corners = {{start.point}, {end.point}};
        return 0;
    }
    PathSearch search(surface, start, end);
    if (!search.run(max_nodes)) {
        search.settle_for_nearest(goal);
        path.partial = true;
    }
    search.write_corners(path.corners);
    return search.expansions();
}

}  // namespace shoal::detail::nav
