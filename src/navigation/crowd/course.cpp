#include "navigation/crowd/course.hpp"

#include <shoal/core/hash.hpp>

#include <bit>

namespace shoal::detail::nav {
namespace {

/// Within this many squares of a goal or a link, an agent that can see it makes straight for it.
constexpr float homing_squares = 3;

std::uint32_t party_of(std::uint64_t key) { return static_cast<std::uint32_t>(mix_bits(key)) | 1; }

}  // namespace

std::optional<Course> follow_field(const Surface& surface, const FlowFields::Field& field, const Place& place) {
    const FlowCell& cell = field.followed.cell(place.polygon);
    if (cell.target == none) return std::nullopt;
    const FlowTarget& target = field.followed.target(cell);
    const FlowFields::LiveGoal& live = field.goals[target.goal];
    if (!live.place) return std::nullopt;

    const FlowInputs& inputs = field.followed.inputs();
    const vec2 here = flat(place.point);
    const bool is_in_target = target.place.polygon == place.polygon;
    const vec2 direction = is_in_target ? unit_or_zero(flat(target.place.point) - here) : cell.direction;
    const float ahead = glm::dot(here - surface.mesh.polygons[place.polygon].center, direction);
    const float length = is_in_target ? glm::distance(here, flat(target.place.point)) : cell.length - ahead;
    const Entity goal = inputs.goals[target.goal].entity;
    Course course{.heading = is_in_target ? direction : cell.heading_from(surface.mesh, here),
                  .distance = std::max(length, 0.0F) + target.onward,
                  .rank = cell.cost - cell.slowness * ahead,
                  .party = party_of(field.entity.index),
                  .goal = goal,
                  .is_partial = target.is_partial};

    const bool is_near = length < homing_squares * surface.mesh.square_size;
    const auto home_in = [&](vec3 point) {
        course.heading = unit_or_zero(flat(point) - here);
        course.distance = glm::distance(here, flat(point)) + target.onward;
    };
    if (target.arc != none) {
        if (is_near && surface.sees(place, target.place.point)) {
            home_in(target.place.point);
            course.arc = &inputs.passages.arcs[target.arc];
        }
    } else if (is_near && surface.sees(place, live.place.point)) {
        home_in(live.place.point);
        course.rank = course.distance;
        course.is_partial = !live.is_on_mesh;
    } else if (!target.is_partial) {
        // The goal may have left since the field was worked out, and its old place is no arrival.
        course.distance = std::max(course.distance, glm::distance(place.point, live.place.point));
    }
    return course;
}

std::optional<Course> follow_path(const Surface& surface, NavDestination& destination, const Place& place) {
    const std::vector<NavCorner>& corners = destination.path.corners;
    std::uint32_t& next = destination.memory.corner;
    if (next >= corners.size()) return std::nullopt;
    const vec2 here = flat(place.point);
    const auto gap = [&] { return glm::distance(here, flat(corners[next].point)); };
    // A crowd cannot all touch a corner, so it counts as passed once the one after it is in sight.
    while (next + 1 < corners.size() && !corners[next].link && gap() < homing_squares * surface.mesh.square_size &&
           (gap() < edge_tolerance || surface.sees(place, corners[next + 1].point)))
        ++next;

    const vec3 end = corners.back().point;
    Course course{
        .heading = unit_or_zero(flat(corners[next].point) - here),
        .distance = gap(),
        .party = party_of(destination.target ? destination.target.index : std::bit_cast<std::uint64_t>(flat(end))),
        .goal = destination.target,
        .is_partial = destination.path.partial};
    for (std::size_t i = next + 1; i < corners.size(); ++i)
        course.distance += glm::distance(corners[i - 1].point, corners[i].point);
    course.rank = course.distance;
    // The end of a path that is due to be planned anew is no arrival.
    if (destination.memory.waited > 0 && glm::distance(destination.memory.goal, destination.point) > 0)
        course.distance = std::max(course.distance, glm::distance(here, flat(destination.point)));
    if (!corners[next].link) return course;
    for (const Arc& arc : surface.passages.arcs) {
        if (arc.link == corners[next].link && arc.start == corners[next].point && surface.sees(place, arc.start))
            course.arc = &arc;
    }
    return course;
}

}  // namespace shoal::detail::nav
