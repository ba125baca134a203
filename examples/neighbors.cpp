// The neighbour grid, without the ECS.

#include <shoal/spatial.hpp>

int main() {
    shoal::JobSystem jobs;
    const std::vector<shoal::vec3> points{{0, 0, 0}, {0.5F, 0, 0}, {3, 0, 0}, {1e9F, 0, -1e9F}};

    shoal::NeighborGrid grid;
    grid.build(points, 1, jobs);
    std::vector<std::uint32_t> found;
    grid.each_within({0, 0.1F, 0}, 1, [&](std::uint32_t index) { found.push_back(index); });

    return found == std::vector<std::uint32_t>{0, 1} ? 0 : 1;
}
