#include "hexworld/lands.hpp"

namespace {

using namespace lands;

int ground_of(const HexWorld& world, ivec3 cell) {
    const Ray down{world.grid().center({cell.x, 255, cell.z}), {0, -1, 0}};
    using enum BlockKind;
    return cast_ray(world, down, 256, {stone, soil, grass, sand, snow}).cell.y;
}

// Stored worlds hold only what has changed. If this fails, keep the old land and give the new one another version.
TEST(Landscape, VersionOneNeverChanges) {
    JobSystem jobs;
    const HexWorld world = *HexWorld::open(jobs, {.seed = 3});
    Hasher hasher;
    for (int i = 0; i < 24; ++i) hasher.add(hash_of(world, {i - 4, i / 3 - 2}, {1, 1}));
    EXPECT_EQ(hasher.value(), 17668660016114936896U);
    EXPECT_EQ(hash_of(*HexWorld::open(jobs, {.seed = 9, .grid = {{2, 3}}}), {0, 0}, {2, 3}), 11524811996470184924U);
}

TEST(Landscape, FollowsFromTheSeedInAnyOrder) {
    JobSystem jobs({.threads = 3});
    HexWorld streamed = *HexWorld::open(jobs, {.seed = 5});
    catch_up(streamed, at_chunk({1, 0}, 3));
    const std::uint64_t hash = hash_of(streamed, {-1, -1}, {2, 2});
    EXPECT_EQ(streamed.stats().stalls, 0);
    EXPECT_EQ(hash_of(*HexWorld::open(jobs, {.seed = 5}), {-1, -1}, {2, 2}), hash);
    EXPECT_NE(hash_of(*HexWorld::open(jobs, {.seed = 6}), {-1, -1}, {2, 2}), hash);
}

TEST(Landscape, IsNoRougherAcrossTheSeamsThanBesideThem) {
    JobSystem jobs;
    for (const int chunks : {256, 5}) {
        const HexWorld world = *HexWorld::open(jobs, {.seed = 3, .grid = {ivec2(chunks)}});
        const auto roughness = [&](int line) {
            int sum = 0;
            for (int i = 0; i < 400; ++i) {
                sum += std::min(std::abs(ground_of(world, {line, 0, i}) - ground_of(world, {line - 1, 0, i})), 4);
                sum += std::min(std::abs(ground_of(world, {i, 0, line}) - ground_of(world, {i, 0, line - 1})), 4);
            }
            return sum;
        };
        EXPECT_LT(roughness(0), 0.75 * (roughness(-2) + roughness(2))) << chunks;
    }
}

TEST(Landscape, HasAllItsFeaturesWithWholeTreesAndNoLeaks) {
    JobSystem jobs;
    const HexWorld world = *HexWorld::open(jobs, {.seed = 3});
    std::map<BlockKind, int> counts;
    int cave = 0;
    for (int i = 0; i < 16 * 400; ++i) {
        bool is_under_stone = false;
        for (ivec3 cell(i % 400 - 100, 200, i / 400 * 8 - 64); cell.y > 30; --cell.y) {
            const BlockKind kind = world.block(cell).kind();
            ++counts[kind];
            is_under_stone = is_under_stone || kind == BlockKind::stone;
            cave += is_under_stone && kind == BlockKind::air ? 1 : 0;
            if (kind != BlockKind::water && kind != BlockKind::wood) continue;
            const bool tops_a_trunk = kind == BlockKind::wood && world.block(cell + ivec3(0, 1, 0)).kind() != kind;
            for (const HexSide side : HexGrid::sides) {
                const bool is_open = world.block(world.grid().neighbor(cell, side)).kind() == BlockKind::air;
                const bool may_be_open =
                    kind == BlockKind::water ? side == HexSide::up : !tops_a_trunk && side != HexSide::down;
                ASSERT_TRUE(!is_open || may_be_open) << cell.x << " " << cell.y << " " << cell.z;
            }
        }
    }
    using enum BlockKind;
    for (const BlockKind kind : {water, sand, grass, soil, snow, wood, leaves, needles})
        EXPECT_GT(counts[kind], 20) << world.kinds()[kind].name;
    EXPECT_GT(cave, 500);
}

TEST(Generator, OneOfYourOwnDrawsAcrossBordersAndUniformSectionsAreNearlyFree) {
    const auto fill = [](NewChunk& chunk) {
        for (int i = 0; i < 256; ++i) chunk.fill_column(i % 16, i / 16, -5, 32, stone);
        chunk.fill_layers(250, 999, brick);
        chunk.fill_layers(240, 250, brick);
        for (int x = 10; x < 20; ++x) chunk.set(ivec3(x, 40, 3) - chunk.corner(), brick);
    };
    JobSystem jobs;
    HexWorld world = *HexWorld::open(jobs, {.generator = {.name = "beam", .fill = fill}});
    catch_up(world, at_chunk({0, 0}, 4, false));
    for (int x = 0; x < 40; ++x) EXPECT_EQ(world.block({x, 40, 3}), x >= 10 && x < 20 ? brick : air) << x;
    EXPECT_EQ(world.block({-3, 31, 9}), stone);
    EXPECT_EQ(world.block({-3, 255, 9}), brick);
    // Raw, a chunk has 256 KiB.
    EXPECT_LT(world.stats().bytes / world.stats().chunks, 2560);
}

}  // namespace
