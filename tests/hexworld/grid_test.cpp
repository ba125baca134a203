#include <deque>

#include "hexworld/lands.hpp"

namespace {

using namespace lands;

const HexGrid grids[] = {{}, {{1, 1}}, {{3, 5}}};

TEST(HexGrid, HasTheStatedShape) {
    const HexGrid grid;
    EXPECT_EQ(grid.cells(), ivec2(4096));
    EXPECT_EQ(grid.center({1, 7, 0}), vec3(std::sqrt(3.0F), 7.5F, 0));
    EXPECT_EQ(grid.center({0, 0, 1}), vec3(std::sqrt(3.0F) / 2, 0.5F, 1.5F));
    EXPECT_EQ(grid.cell_at({-0.9F, -0.5F, 0}), ivec3(4095, -1, 0));
    EXPECT_EQ(grid.cell_at({-0.1F, 3, -1.4F}), ivec3(4095, 3, 4095));
    EXPECT_EQ(grid.chunk_of({-1, 0, -17}), ivec2(255, 254));
}

TEST(HexGrid, PositionToBlockToCenterRoundTripsEverywhere) {
    Random random(1);
    for (const HexGrid& grid : grids) {
        const vec3 size(grid.size().x, 300, grid.size().y);
        for (int i = 0; i < 20'000; ++i) {
            // Half of the points are close to a corner of the world, in this lap or another.
            const vec3 lap = glm::round(random.in_box(vec3(-2), vec3(2))) * size;
            const vec3 position = lap + (i % 2 == 0 ? random.in_box(vec3(-3), vec3(3)) : random.in_box(vec3(0), size));
            const ivec3 cell = grid.cell_at(position);
            ASSERT_EQ(cell, grid.wrap(cell));
            ASSERT_EQ(grid.cell_at(grid.center(cell)), cell);
            const vec3 away = grid.offset(grid.center(cell), position);
            for (const HexSide side : HexGrid::sides)
                ASSERT_LE(glm::dot(away, HexGrid::normal(side)), side < HexSide::up ? 0.867F : 0.5F);
        }
    }
}

TEST(HexGrid, WildPositionsStayInTheWorld) {
    const HexGrid grid;
    for (const float wild : {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, -1e-30F, 7094.4802F}) {
        const vec3 inside = grid.wrap(vec3(wild));
        EXPECT_TRUE(inside.x >= 0 && inside.x < grid.size().x && inside.z >= 0 && inside.z < grid.size().y) << wild;
        EXPECT_EQ(grid.cell_at(vec3(wild)), grid.wrap(grid.cell_at(vec3(wild))));
    }
    EXPECT_EQ(grid.wrap(ivec3(INT_MIN, 0, INT_MAX)), ivec3(0, 0, 4095));
}

TEST(HexGrid, NeighborsLieWhereTheirNormalsPoint) {
    Random random(2);
    for (const HexGrid& grid : grids) {
        for (int i = 0; i < 2000; ++i) {
            const ivec3 cell = i < 25 ? ivec3(i % 5 - 2, 9, i / 5 - 2) : any_cell(random, grid);
            for (const HexSide side : HexGrid::sides) {
                const ivec3 next = grid.neighbor(cell, side);
                ASSERT_EQ(grid.neighbor(next, HexGrid::opposite(side)), grid.wrap(cell));
                const vec3 step = HexGrid::normal(side) * (side < HexSide::up ? std::sqrt(3.0F) : 1);
                ASSERT_LT(glm::distance(grid.offset(grid.center(cell), grid.center(next)), step), 0.002F);
            }
        }
    }
}

TEST(HexGrid, DistanceIsTheFewestSteps) {
    for (const HexGrid& grid : {HexGrid{{1, 1}}, HexGrid{{3, 1}}, HexGrid{{1, 4}}}) {
        for (const ivec3 start : {ivec3(0), ivec3(15, 0, 1), ivec3(7, 0, 14)}) {
            std::map<std::pair<int, int>, int> steps{{{start.x, start.z}, 0}};
            for (std::deque open{start}; !open.empty(); open.pop_front()) {
                const int so_far = steps[{open.front().x, open.front().z}];
                ASSERT_EQ(grid.distance(start, open.front() - ivec3(grid.cells().x, 3, 0)), so_far + 3);
                for (int side = 0; side < 6; ++side) {
                    const ivec3 next = grid.neighbor(open.front(), static_cast<HexSide>(side));
                    if (steps.try_emplace({next.x, next.z}, so_far + 1).second) open.push_back(next);
                }
            }
        }
    }
}

}  // namespace
