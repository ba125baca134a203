#include "navigation/crowd/path_planning.hpp"

#include <shoal/navigation/space.hpp>
#include <shoal/transform/components.hpp>

#include "navigation/crowd/placement.hpp"
#include "navigation/search/path_search.hpp"
#include "navigation/search/world_frames.hpp"
#include "navigation/validation.hpp"

namespace shoal::detail::nav {
namespace {

/// How many searches run side by side. The budget is checked between such batches, whatever the thread count.
constexpr std::size_t searches_at_once = 4;
/// What a search costs of the budget beside its nodes.
constexpr std::uint32_t search_overhead = 16;
/// An agent checks once in this many ticks that it can still see its next corner.
constexpr std::uint64_t sight_interval = 16;

struct PathRequest {
    NavDestination* destination;
    Place start;
    std::size_t row;
    std::uint32_t nodes = 0;
};

std::uint64_t hash_of(const Passages& passages) {
    Hasher hasher;
    for (const std::uint64_t word : passages.closed) hasher.add(word);
    for (const Arc& arc : passages.arcs) hash_value(hasher, schema_of<Arc>(), &arc);
    return hasher.value();
}

bool is_due(const Surface& surface, const NavDestination& destination, const Place& place, bool checks_sight) {
    const PathMemory& memory = destination.memory;
    if (memory.waited > 0 || memory.corner >= destination.path.corners.size()) return true;
    // A far destination may move a good way before that changes the next steps.
    const float slack = 0.1F * glm::distance(place.point, destination.point);
    return !(glm::distance(memory.goal, destination.point) <= slack) ||
           (checks_sight && !surface.sees(place, destination.path.corners[memory.corner].point));
}

}  // namespace

void plan_paths(World& world, const Surface& surface, std::uint32_t budget, NavigationStats& stats) {
    const auto travellers = world.query<const NavAgent, const Position, NavDestination, WithoutOtherMover>();
    if (travellers.empty()) return;
    const std::uint64_t passages = hash_of(surface.passages);
    std::uint64_t turn = world.singleton<Time>().tick;
    std::vector<PathRequest> requests;
    WorldFrames frames(world);
    travellers.each([&](const NavAgent& agent, const Position& position, NavDestination& destination) {
        if (const std::optional<vec3> point = frames.position_of(destination.target)) destination.point = *point;
        if (agent.link || !is_valid(agent) || !is_within(position.value) || !destination.shoal_validate()) return;
        const Place place = place_of(surface, agent, position.value);
        if (destination.memory.passages == passages &&
            !is_due(surface, destination, place, ++turn % sight_interval == 0))
            return;
        destination.memory.waited = std::max(destination.memory.waited, destination.memory.waited + 1);
        requests.push_back({&destination, place, requests.size()});
    });
    std::ranges::sort(requests, {}, [](const PathRequest& request) {
        return std::pair(UINT32_MAX - request.destination->memory.waited, request.row);
    });

    std::span rest(requests);
    while (!rest.empty() && stats.path_nodes + search_overhead * stats.paths < budget) {
        const std::span batch = rest.first(std::min(rest.size(), searches_at_once));
        world.jobs().parallel_for(batch.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
            NavDestination& destination = *batch[index].destination;
            batch[index].nodes = find_path(surface, batch[index].start, destination.point, NavSpace::default_max_nodes,
                                           destination.path);
            destination.memory = {.corner = 1, .goal = destination.point, .passages = passages};
        });
        for (const PathRequest& request : batch) stats.path_nodes += request.nodes;
        stats.paths += batch.size();
        rest = rest.subspan(batch.size());
    }
    stats.paths_waiting = rest.size();
}

}  // namespace shoal::detail::nav
