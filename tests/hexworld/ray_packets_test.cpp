#include "hexworld/queries/ray_packets.hpp"

#include <cmath>

#include "hexworld/queries/block_reader.hpp"
#include "hexworld/terrarium.hpp"

namespace {

using namespace lands;
using namespace detail::hex;

/// Mostly any direction, but also those that run along edges and through corners, and those that are none.
vec3 any_ray_direction(Random& random, const HexGrid& grid) {
    const vec3 wild[] = {vec3(0), {NAN, 1, 0}, {1, INFINITY, 0}, {1e-40F, 0, 0}, {3e38F, -3e38F, 3e38F}};
    switch (random.below(8)) {
        case 0: return wild[random.below(std::size(wild))];
        case 1: return glm::round(random.in_box(vec3(-1.4F), vec3(1.4F)));
        case 2: return grid.center(any_cell(random, grid, 4, 7)) - grid.center({8, 5, 8});
        default: return random.in_box(vec3(-1), vec3(1));
    }
}

TEST(RayPackets, EachRayEndsWhereItDoesAloneOnEveryTarget) {
    Random random(3);
    int hits = 0;
    int misses = 0;
    for (const ivec2 chunks : {ivec2(1, 1), ivec2(3, 2)}) {
        Terrarium box(chunks, 40);
        box.scatter(random, 40, 100 * chunks.x * chunks.y);
        const HexGrid& grid = box.world.grid();
        for (int round = 0; round < (support::sanitized ? 40 : 400); ++round) {
            const vec3 origins[] = {random.in_box({-99, 3, -99}, {99, 40, 99}),
                                    grid.center(any_cell(random, grid, 4, 40)),
                                    glm::round(random.in_box({0, 3, 0}, {9, 9, 9})),
                                    random.in_box({0, -30, 0}, {9, 300, 9}),
                                    {NAN, 1e20F, -1e20F}};
            const float reaches[] = {0, -1, NAN, INFINITY};
            const vec3 origin = origins[random.below(std::size(origins))];
            const float reach = round % 10 == 0 ? reaches[round / 10 % 4] : random.uniform(1, 90);
            KindSet stops = box.world.kinds().solid();
            if (round % 3 == 0) stops.bits = random.bits();
            std::vector<vec3> directions(random.below(20));
            for (vec3& direction : directions) direction = any_ray_direction(random, grid);

            for (const SimdTarget simd : SimdTarget::available()) {
                std::vector<float> depths(directions.size());
                std::vector<std::uint8_t> kinds(directions.size());
                cast_fan(box.world, {origin, directions, reach, stops, depths, kinds}, simd);
                for (std::size_t i = 0; i < directions.size(); ++i) {
                    SCOPED_TRACE(testing::Message() << "round " << round << ", ray " << i << ", " << simd.name());
                    const BlockHit hit = cast_ray(box.world, {origin, directions[i]}, reach, stops);
                    ASSERT_EQ(std::bit_cast<std::uint32_t>(depths[i]),
                              std::bit_cast<std::uint32_t>(hit ? hit.distance : reach));
                    ASSERT_EQ(static_cast<BlockKind>(kinds[i]), hit ? hit.block.kind() : BlockKind::air);
                    hits += hit.distance > 0 ? 1 : 0;
                    misses += hit ? 0 : 1;
                }
            }
        }
    }
    EXPECT_GT(hits, 100);
    EXPECT_GT(misses, 100);
}

TEST(BlockReader, ReadsWhatTheWorldDoesAcrossTheSeamAndOutsideTheLayers) {
    Terrarium box({2, 1}, HexGrid::layers);
    Random random(5);
    box.scatter(random, HexGrid::layers, 2000);
    BlockReader blocks(box.world);
    for (int walk = 0; walk < 200; ++walk) {
        ivec3 cell(random.in_box(vec3(-80, -9, -80), vec3(80, 9, 80)));
        cell.y += walk % 3 * HexGrid::layers / 2;
        for (int step = 0; step < 30; ++step, cell += ivec3(random.in_box(vec3(-4), vec3(4)))) {
            ASSERT_EQ(blocks.kind(cell), box.world.block(cell).kind());
            ASSERT_EQ(blocks.block(cell), box.world.block(cell));
        }
    }
}

}  // namespace
