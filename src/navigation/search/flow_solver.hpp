#pragma once

#include <shoal/navigation/flow_field.hpp>

#include "navigation/search/frontier.hpp"
#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// The value of `FlowInputs::crowding` for a polygon that agents cover once over.
inline constexpr float full_crowding = 8192;

/// A point at which walks of a flow field end: a goal, the nearest point to one, or the start of a link.
struct FlowTarget {
    Place place;
    /// The index of the goal that it leads to in the end, and whether it falls short of that.
    std::uint32_t goal;
    bool is_partial;
    /// The index of the arc that starts here, or `none`.
    std::uint32_t arc = none;
    /// The length of the route beyond it.
    float onward = 0;
};

/// The way on from one polygon.
struct FlowCell {
    /// The cost from the polygon's centre to the goal, and that of a metre here.
    float cost = INFINITY;
    float slowness = 1;
    /// The length of the walk from the centre to the target.
    float length = 0;
    std::uint32_t target = none;
    /// The unit vector of steepest descent. It is zero in the polygon of the target.
    vec2 direction{0};
    /// The one or two adjacent edges that lead to cheaper polygons. An agent that leaves by them cannot get stuck,
    /// whatever the shapes of the polygons. They are `none` where `direction` leads out by them from every point.
    std::uint32_t right_edge = none;
    std::uint32_t left_edge = none;

    /// The unit vector closest to `direction` that leads from a point out by those edges.
    vec2 heading_from(const Mesh& mesh, vec2 point) const {
        if (right_edge == none) return direction;
        const vec2 to_right = mesh.edges[right_edge].gate_start - point;
        const vec2 to_left = mesh.edges[left_edge].gate_end - point;
        const bool clears_right = cross(to_right, direction) >= 0;
        const bool clears_left = cross(direction, to_left) >= 0;
        if (cross(to_right, to_left) >= 0 ? clears_right && clears_left : clears_right || clears_left) return direction;
        const vec2 a = unit_or_zero(to_right);
        const vec2 b = unit_or_zero(to_left);
        const vec2 closer = glm::dot(a, direction) > glm::dot(b, direction) ? a : b;
        return closer == vec2(0) ? mesh.edges[right_edge].normal : closer;
    }
};

/// Works out one version of a flow field, by the fast marching method on the centres of the polygons. The result
/// follows from the mesh and the inputs alone, however the work is spread over calls.
class FlowSolver {
public:
    /// Starts again. `mesh` must last while the solver is used, and the inputs must fit it.
    void start(const Mesh& mesh, const FlowInputs& inputs);
    /// Whether it was started with this mesh and these inputs.
    bool has(const Mesh& mesh, const FlowInputs& inputs) const { return digest_ == mesh.digest && inputs_ == inputs; }
    /// Settles up to `count` more polygons.
    void advance(const Mesh& mesh, std::uint32_t count);

    const FlowInputs& inputs() const { return inputs_; }
    /// These are complete once all polygons are settled.
    const FlowCell& cell(std::uint32_t polygon) const { return cells_[polygon]; }
    const FlowTarget& target(const FlowCell& cell) const { return targets_[cell.target]; }

private:
    /// The point of an island that is nearest to a goal which it cannot reach.
    struct Shore {
        float remoteness;
        FlowTarget target;
    };

    void seed(const Mesh& mesh, const FlowTarget& target, float cost);
    void settle(const Mesh& mesh, std::uint32_t polygon);
    void relax(const Mesh& mesh, std::uint32_t polygon, std::uint32_t exit);
    void find_shores(const Mesh& mesh);
    bool seed_next_shore(const Mesh& mesh);

    std::uint64_t digest_ = 0;
    FlowInputs inputs_;
    std::vector<FlowCell> cells_;
    std::vector<std::uint8_t> is_settled_;
    std::vector<FlowTarget> targets_;
    /// Each arc's `to` and its index, sorted.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> arrivals_;
    Frontier frontier_;
    /// The shores that are yet to be seeded, the nearest last. They are found once the goals have reached all they can.
    std::vector<Shore> shores_;
    bool has_shores_ = false;
};

/// Whether inputs, which may come from a save, can be used with a mesh.
bool fits(const FlowInputs& inputs, const Mesh& mesh);

}  // namespace shoal::detail::nav
