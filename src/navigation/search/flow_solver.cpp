#include "navigation/search/flow_solver.hpp"

#include "navigation/validation.hpp"

namespace shoal::detail::nav {

namespace {

/// In open ground a cell's direction suits all of its polygon. Saying so spares each agent a cache miss on the edges.
void drop_needless_exits(const Mesh& mesh, std::uint32_t polygon, FlowCell& cell) {
    if (cell.right_edge == none) return;
    const float right = cross(cell.direction, mesh.edges[cell.right_edge].gate_start - mesh.polygons[polygon].center);
    const float left = cross(cell.direction, mesh.edges[cell.left_edge].gate_end - mesh.polygons[polygon].center);
    for (const Edge& edge : mesh.edges_of(polygon)) {
        const float side = cross(cell.direction, edge.start - mesh.polygons[polygon].center);
        if (!is_within(side, right - edge_tolerance, left + edge_tolerance)) return;
    }
    cell.right_edge = cell.left_edge = none;
}

}  // namespace

bool fits(const FlowInputs& inputs, const Mesh& mesh) {
    const auto is_sound_goal = [](const FlowGoal& goal) { return is_within(goal.position); };
    const auto is_sound_arc = [&](const Arc& arc) {
        return arc.from < mesh.size() && arc.to < mesh.size() && is_within(arc.start) && is_within(arc.end) &&
               is_within(arc.penalty, 0, max_coordinate);
    };
    return inputs.goals.size() <= FlowField::max_goals && std::ranges::all_of(inputs.goals, is_sound_goal) &&
           inputs.passages.closed.size() == (mesh.size() + 63) / 64 &&
           std::ranges::all_of(inputs.passages.arcs, is_sound_arc) && is_within(inputs.congestion, 0, max_congestion) &&
           (inputs.crowding.empty() || inputs.crowding.size() == mesh.size());
}

void FlowSolver::start(const Mesh& mesh, const FlowInputs& inputs) {
    digest_ = mesh.digest;
    inputs_ = inputs;
    cells_.assign(mesh.size(), {});
    is_settled_.assign(mesh.size(), 0);
    targets_.clear();
    frontier_.clear();
    shores_.clear();
    has_shores_ = false;
    for (std::uint32_t polygon = 0; polygon < mesh.size(); ++polygon) {
        float& slowness = cells_[polygon].slowness;
        if (!inputs.crowding.empty())
            slowness += inputs.congestion * static_cast<float>(inputs.crowding[polygon]) / full_crowding;
        if (inputs.passages.is_closed(polygon)) slowness = closed_slowness;
    }
    arrivals_.clear();
    for (std::uint32_t arc = 0; arc < inputs.passages.arcs.size(); ++arc)
        arrivals_.emplace_back(inputs.passages.arcs[arc].to, arc);
    std::ranges::sort(arrivals_);

    const Surface surface{mesh, inputs_.passages};
    for (std::uint32_t goal = 0; goal < inputs.goals.size(); ++goal) {
        const vec3 position = inputs.goals[goal].position;
        const Place place = surface.nearest_open(position);
        if (!place) continue;
        // A goal that is off the mesh is as much further away, so that agents prefer one that they can reach.
        const bool is_on_mesh = surface.stands_at(position, place.point);
        seed(mesh, {place, goal, !is_on_mesh}, is_on_mesh ? 0 : glm::distance(position, place.point));
    }
}

void FlowSolver::seed(const Mesh& mesh, const FlowTarget& target, float cost) {
    const std::uint32_t polygon = target.place.polygon;
    FlowCell& cell = cells_[polygon];
    const float length = glm::distance(mesh.polygons[polygon].center, flat(target.place.point));
    cost += cell.slowness * length;
    if (is_settled_[polygon] != 0 || cost >= cell.cost) return;
    cell = {cost, cell.slowness, length, static_cast<std::uint32_t>(targets_.size())};
    targets_.push_back(target);
    frontier_.push(cost, polygon);
}

void FlowSolver::advance(const Mesh& mesh, std::uint32_t count) {
    while (count > 0 && (!frontier_.empty() || seed_next_shore(mesh))) {
        const std::uint32_t polygon = frontier_.pop();
        if (is_settled_[polygon] != 0) continue;
        settle(mesh, polygon);
        --count;
    }
}

void FlowSolver::settle(const Mesh& mesh, std::uint32_t polygon) {
    is_settled_[polygon] = 1;
    drop_needless_exits(mesh, polygon, cells_[polygon]);
    for (const Edge& edge : mesh.edges_of(polygon)) {
        if (edge.neighbor != none && is_settled_[edge.neighbor] == 0 &&
            inputs_.passages.lets_pass(edge.neighbor, polygon))
            relax(mesh, edge.neighbor, edge.twin);
    }
    const auto landing = [](const auto& arrival) { return arrival.first; };
    for (const auto& [to, index] : std::ranges::equal_range(arrivals_, polygon, {}, landing)) {
        const Arc& arc = inputs_.passages.arcs[index];
        const FlowCell& cell = cells_[polygon];
        const FlowTarget next = target(cell);
        const float across = glm::distance(arc.start, arc.end);
        seed(mesh, {{arc.start, arc.from}, next.goal, next.is_partial, index, across + cell.length + next.onward},
             cell.cost + across + arc.penalty);
    }
}

/// Offers a polygon the way out through one edge, whose other polygon has just been settled.
void FlowSolver::relax(const Mesh& mesh, std::uint32_t polygon, std::uint32_t exit) {
    const Polygon& own = mesh.polygons[polygon];
    FlowCell& cell = cells_[polygon];
    const FlowCell& first = cells_[mesh.edges[exit].neighbor];
    const vec2 a = mesh.polygons[mesh.edges[exit].neighbor].center - own.center;
    const auto offer = [&](vec2 step, float cost, float length, std::uint32_t right, std::uint32_t left) {
        const float stride = glm::length(step);
        cost += cell.slowness * stride;
        if (cost >= cell.cost) return;
        const vec2 direction = stride > 0 ? step / stride : mesh.edges[exit].normal;
        cell = {cost, cell.slowness, length + stride, first.target, direction, right, left};
        frontier_.push(cost, polygon);
    };

    // With a settled polygon beyond the next edge too, the best step may end between the two centres. Costs are taken
    // to be linear there, which frees the field from the directions of the grid.
    for (const bool is_left : {false, true}) {
        const std::uint32_t beside = is_left ? own.after(exit) : own.before(exit);
        const std::uint32_t other = mesh.edges[beside].neighbor;
        if (!inputs_.passages.lets_pass(polygon, other) || is_settled_[other] == 0) continue;
        const FlowCell& second = cells_[other];
        const vec2 between = mesh.polygons[other].center - own.center - a;
        const float span = glm::length(between);
        const float sine = (first.cost - second.cost) / (cell.slowness * span);
        if (second.target != first.target || !(std::abs(sine) < 1)) continue;
        const float sideways = std::abs(cross(a, between)) * sine / std::sqrt(1 - sine * sine);
        const float share = (sideways - glm::dot(a, between)) / (span * span);
        if (!(share > 0 && share < 1)) continue;
        offer(a + between * share, glm::mix(first.cost, second.cost, share),
              glm::mix(first.length, second.length, share), is_left ? exit : beside, is_left ? beside : exit);
        return;
    }
    offer(a, first.cost, first.length, exit, exit);
}

/// Flood-fills each island of open polygons that no goal has reached, for its point nearest to a goal.
void FlowSolver::find_shores(const Mesh& mesh) {
    const Surface surface{mesh, inputs_.passages};
    std::vector<std::uint8_t> is_seen = is_settled_;
    std::vector<std::uint32_t> stack;
    const auto visit = [&](std::uint32_t polygon) {
        if (polygon != none && !inputs_.passages.is_closed(polygon) && std::exchange(is_seen[polygon], 1) == 0)
            stack.push_back(polygon);
    };
    for (std::uint32_t first = 0; first < mesh.size() && !inputs_.goals.empty(); ++first) {
        visit(first);
        if (stack.empty()) continue;
        Shore best{INFINITY};
        while (!stack.empty()) {
            const std::uint32_t polygon = stack.back();
            stack.pop_back();
            for (const Edge& edge : mesh.edges_of(polygon)) visit(edge.neighbor);
            for (std::uint32_t goal = 0; goal < inputs_.goals.size(); ++goal) {
                const vec3 position = inputs_.goals[goal].position;
                const float gap =
                    glm::distance(flat(position), mesh.polygons[polygon].center) - 1.5F * mesh.square_size;
                if (gap > 0 && gap * gap >= best.remoteness) continue;
                const Place place = mesh.closest(polygon, flat(position));
                const float remoteness = surface.remoteness(position, place.point);
                if (remoteness < best.remoteness) best = {remoteness, {place, goal, true}};
            }
        }
        shores_.push_back(best);
    }
    std::ranges::sort(shores_, std::greater(),
                      [](const Shore& shore) { return std::pair(shore.remoteness, shore.target.place.polygon); });
}

/// Islands take their turns from the nearest, so that one with a link to a nearer island is led over it.
bool FlowSolver::seed_next_shore(const Mesh& mesh) {
    if (!std::exchange(has_shores_, true)) find_shores(mesh);
    for (; !shores_.empty() && frontier_.empty(); shores_.pop_back()) seed(mesh, shores_.back().target, 0);
    return !frontier_.empty();
}

}  // namespace shoal::detail::nav
