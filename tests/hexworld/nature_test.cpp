#include "hexworld/plain_fairies.hpp"
#include "hexworld/state.hpp"
#include "hexworld/terrarium.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace lands;
using Kind = BlockKind;

testing::AssertionResult agree(const plain::Land& land, const HexWorld& world) {
    const std::optional<ivec3> cell = plain::difference(land, world);
    if (!cell) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "at the age of " << land.age << ", " << cell->x << ", " << cell->y << ", "
                                       << cell->z << " is " << std::hex << world.block(*cell).bits << " and not "
                                       << land[*cell].bits;
}

TEST(Nature, EqualsThePlainReferenceOnEveryTargetAndThreadCount) {
    for (int seed = 0; seed < (support::sanitized ? 1 : 4); ++seed) {
        const ivec2 chunks = std::array<ivec2, 4>{{{2, 1}, {1, 1}, {2, 2}, {1, 3}}}[seed];
        constexpr int steps = support::sanitized ? 6 : 24;
        std::optional<plain::Land> land;
        for (int threads = 3; const SimdTarget simd : SimdTarget::available()) {
            Terrarium box(chunks, 32, std::exchange(threads, threads % 3 + 1));
            Random random(seed);
            box.scatter(random, 32, 500 * chunks.x * chunks.y);
            box.nature = brisk;
            box.simd = simd;
            if (!land) {
                land.emplace(box.world, 32);
                for (int step = 0; step < steps; ++step) plain::step(*land, brisk);
            }
            const std::uint64_t water = box.census().water();
            box.step(steps);
            ASSERT_TRUE(agree(*land, box.world)) << "seed " << seed << ", " << simd.name();
            EXPECT_EQ(box.census().water(), water);
            // This works the fingerprint out afresh.
            EXPECT_TRUE(box.world.set_changes(box.world.changes()));
        }
    }
}

/// The kernels skip the groups of columns that no liquid is near, the axes along which heat is nearly even, and the
/// parts of a rule whose kinds are absent. A crowded world has none of those, so this one has a few specks, many of
/// them at the borders of sections.
TEST(Nature, WhatTheKernelsSkipInAQuietWorldWouldNotChange) {
    for (int seed = support::sanitized ? 5 : 0; seed < 6; ++seed) {
        constexpr int steps = support::sanitized ? 6 : 32;
        Nature nature = brisk;
        // Without the sun, only its own small differences keep the heat of a section awake.
        if (seed % 2 == 0) nature.sun_every = 0;
        std::optional<plain::Land> land;
        for (const SimdTarget simd : SimdTarget::available()) {
            Terrarium box({2, 2}, 20);
            Random random(seed);
            for (int speck = 0; speck < 24; ++speck) {
                ivec3 cell = any_cell(random, box.world.grid(), 3, 20);
                for (int axis = 0; axis < 3; ++axis) {
                    if (random.below(2) == 0) cell[axis] = 15 + static_cast<int>(random.below(2));
                }
                constexpr Kind kinds[] = {Kind::water, Kind::water, Kind::rain, Kind::cloud, Kind::soil, Kind::ice};
                const Block there = box.world.block(cell);
                const Block block = speck < 4 * seed ? box.make(kinds[random.below(6)]) : there;
                box.world.set(
                    cell, block.with_celsius(there.celsius() + random.uniform(-1, 1) * static_cast<float>(2 + seed)));
            }
            box.nature = nature;
            box.simd = simd;
            if (!land) {
                land.emplace(box.world, 20);
                for (int step = 0; step < steps; ++step) plain::step(*land, nature);
            }
            box.step(steps);
            ASSERT_TRUE(agree(*land, box.world)) << "seed " << seed << ", " << simd.name();
        }
    }
}

/// The reference never sleeps. Here there are edits, restores and moves of the observer.
TEST(Nature, SleepAndWallsChangeNothingThatThePlainReferenceWouldNot) {
    Terrarium box({3, 1}, 20);
    box.nature = {4, 3, 2, 6, 4, 5, 1, 2, 3, 2, 8, 15, 4, 0, 400, 3, 3, 0.2F, 2, 5, 0.05F, 0.05F, 32};
    plain::Land land(box.world, 20);
    Random random(8);
    for (int round = 0; round < (support::sanitized ? 3 : 24); ++round) {
        const int left_out = static_cast<int>(random.below(6));
        box.viewpoints.clear();
        for (int x = 0; x < 3; ++x) {
            if (x != left_out) box.viewpoints.push_back(at_chunk({x, 0}, 0));
        }
        const HexWorld::Moment before = box.world.mark();
        box.step(3);
        box.world.restore(before);
        box.scatter(random, 20, round % 3 == 0 ? 3 : 0);
        land = plain::Land(box.world, 20);
        land.leave_out(left_out);
        for (int step = 0; step < (support::sanitized ? 4 : 20); ++step) {
            plain::step(land, box.nature);
            box.step();
        }
        ASSERT_TRUE(agree(land, box.world)) << "round " << round;
    }
}

/// Waking everything before each step is the same as never sleeping, and quick enough to follow a world to its rest.
TEST(Nature, EachFairySleepsOnlyWhereItHasNothingToDo) {
    constexpr int Nature::* periods[] = {&Nature::sun_every,  &Nature::heat_every,     &Nature::rise_every,
                                         &Nature::mix_every,  &Nature::condense_every, &Nature::freeze_every,
                                         &Nature::fall_every, &Nature::spread_every,   &Nature::level_every,
                                         &Nature::sand_every, &Nature::grass_every};
    for (int seed = 0; seed < (support::sanitized ? 1 : 22); ++seed) {
        std::array<Terrarium, 2> boxes{Terrarium({2, 2}, 48), Terrarium({2, 2}, 48)};
        for (Terrarium& box : boxes) {
            Random random(seed);
            box.nature = brisk;
            box.nature.day = 300;
            for (int i = 0; i < 11; ++i) box.nature.*periods[i] *= i == seed % 11 || random.below(4) == 0;
            // This fairy changes one field here and there, which wakes only the fairies that read that field.
            box.fairies.add({.name = "meddling", .visits = KindSet::all(), .every = 40, .rule = [](const Visit& visit) {
                                 const Block block = visit.block();
                                 if (block.kind() == Kind::glass || !visit.chance(0.001F)) return block;
                                 return visit.age() == 40   ? block.with_pressure(7)
                                        : visit.age() == 80 ? block.with_amount(40)
                                                            : block;
                             }});
            for (int step = 0; step < (support::sanitized ? 8 : 120); ++step) {
                if (step % 30 == 0) box.scatter(random, 48, 12);
                if (&box == boxes.data()) box.fairies.wake();
                box.step();
            }
        }
        EXPECT_EQ(boxes[0].world.fingerprint(), boxes[1].world.fingerprint()) << "seed " << seed;
    }
}

TEST(Nature, WaterIsExactlyKeptFor100000StepsWhileChunksComeAndGo) {
    const support::TempFolder folder;
    Terrarium box({7, 1}, 16, 2, folder.path("world"));
    box.nature = {
        .heat_every = 64, .air_celsius = 10, .air_layer = 4, .lapse = 1, .day = 7000, .night = 25, .evaporation = 1};
    box.nature.sun_every = 64;
    Random random(2);
    box.scatter(random, 12, 1200);
    const std::uint64_t water = box.census().water();
    constexpr int laps = support::sanitized ? 4 : 200;
    for (int lap = 0; lap < laps; ++lap) {
        // The observer has its one chunk simulated, and now and then the next, so that water flows over a border and
        // then stops at it.
        box.viewpoints = {at_chunk({lap * 3 % 7, 0}, 0, false),
                          at_chunk({(lap * 3 + (lap % 4 == 0)) % 7, 0}, 0, false)};
        ASSERT_TRUE(lap % 4 != 0 || box.world.save());
        for (int frame = 0; frame < 121; ++frame) box.world.catch_up(box.viewpoints);
        box.step(support::sanitized ? 40 : 500);
    }
    EXPECT_EQ(box.world.age(), support::sanitized ? 160 : 100'000);
    EXPECT_GT(box.world.stats().released, laps / 4);
    EXPECT_EQ(box.census().water(), water);
}

TEST(Nature, FlowPausesAtTheEdgeOfTheRangeAndGoesOnAfterARestart) {
    const support::TempFolder folder;
    const auto flood = [](Terrarium& box, int from, int to) {
        box.nature = brisk;
        if (from == 0) box.fill({12, 10, 3}, {17, 13, 6}, box.make(Kind::water));
        for (int step = from; step < to; ++step) {
            box.viewpoints = {at_chunk({0, 0}, step < 12 ? 0 : 1)};
            box.step();
        }
    };
    Terrarium whole({2, 1});
    flood(whole, 0, 12);
    EXPECT_EQ(Census().add(whole.world, {1, 0}).water(), 2 * 4 * 4 * 255);
    EXPECT_EQ(whole.world.block({16, 13, 4}), whole.make(Kind::water));
    EXPECT_NE(whole.world.block({15, 13, 4}).kind(), Kind::water);
    flood(whole, 12, 30);
    EXPECT_NE(whole.world.block({16, 13, 4}).kind(), Kind::water);

    for (const auto& [from, to] : {std::pair(0, 3), {3, 14}, {14, 30}}) {
        Terrarium box({2, 1}, 16, 1, folder.path("world"));
        ASSERT_EQ(box.world.age(), from);
        flood(box, from, to);
        EXPECT_TRUE(to < 30 || box.world.fingerprint() == whole.world.fingerprint());
    }
}

TEST(Nature, JoinedBasinsReachOneLevelAndFallAsleep) {
    // Two shafts in rock, and a pipe under them that crosses the seam.
    Terrarium box({1, 1}, 32);
    box.nature.fall_every = box.nature.spread_every = box.nature.level_every = box.nature.condense_every = 1;
    box.fill({0, 4, 0}, {15, 28, 15}, stone);
    box.fill({3, 5, 3}, {5, 28, 5}, air);
    box.fill({-6, 5, 4}, {-5, 28, 5}, air);
    box.fill({-5, 5, 4}, {3, 5, 4}, air);
    box.fill({3, 5, 3}, {5, 26, 5}, box.make(Kind::water));
    ASSERT_TRUE(box.settle(1000));

    const auto level_of = [&](int x, int z) {
        int amount = 0;
        for (int y = 5; box.world.block({x, y, z}).kind() == Kind::water; ++y)
            amount += box.world.block({x, y, z}).amount();
        return amount;
    };
    // A little is left behind in the air of the shaft that sank.
    EXPECT_NEAR(level_of(4, 4), 255.0 * (9 * 22 - 7) / 13, 16);
    for (int i = 0; i < 9; ++i) EXPECT_NEAR(level_of(3 + i % 3, 3 + i / 3), level_of(-6 + i % 2, 4 + i / 5), 1);
    for (const int x : {-6, 0, 4}) EXPECT_EQ(box.world.block({x, 5, 4}).pressure(), 14);

    const auto visits = [&] { return box.fairies.stats().fairies[6].visited; };
    const std::uint64_t before = visits();
    box.step(50);
    EXPECT_EQ(visits(), before);
    box.world.set({4, 28, 4}, box.make(Kind::water));
    box.step();
    EXPECT_GT(visits(), before);
}

TEST(Nature, HeatIsKeptAndEvensOut) {
    Terrarium box;
    box.nature.heat_every = 1;
    box.fill({7, 1, 7}, {8, 2, 8}, stone.with_celsius(Block::hottest));
    box.world.set({0, 1, 0}, stone.with_celsius(Block::coldest));
    ASSERT_TRUE(box.settle(2000));
    float gained = 0;
    plain::Land(box.world, 16).each([&](ivec3 cell) {
        gained += box.world.block(cell).celsius() - 15;
        EXPECT_NEAR(box.world.block(cell).celsius(), 15, 4.5);
    });
    EXPECT_EQ(gained, 8 * 72.5F - 55);
}

TEST(Nature, TheSunWarmsOpenGroundAndTheNightFreezesItsWater) {
    Terrarium box;
    box.nature.sun_every = box.nature.freeze_every = 1;
    box.nature.lapse = 0;
    box.nature.day = 0;
    box.fill({2, 4, 2}, {2, 5, 2}, box.make(Kind::water));
    box.world.set({4, 4, 2}, box.make(Kind::water).with_amount(40));
    box.world.set({6, 12, 6}, brick);
    ASSERT_TRUE(box.settle(100));
    EXPECT_EQ(box.world.block({5, 3, 6}).celsius(), 24);
    EXPECT_EQ(box.world.block({6, 3, 6}).celsius(), 15);

    box.nature.day = 400;
    box.nature.night = 30;
    box.step(260 - static_cast<int>(box.world.age()));
    EXPECT_EQ(box.world.block({2, 5, 2}).kind(), Kind::ice);
    EXPECT_EQ(box.world.block({2, 4, 2}).kind(), Kind::water);
    EXPECT_EQ(box.world.block({4, 4, 2}).kind(), Kind::snow);
    box.step(200);
    EXPECT_EQ(box.census().blocks({Kind::ice, Kind::snow}), 0);
}

TEST(Nature, SandSinksAndGrassFollowsMoisture) {
    Terrarium box;
    box.nature.sand_every = box.nature.grass_every = box.nature.mix_every = 1;
    box.nature.growth = 0.5F;
    box.fill({2, 12, 2}, {2, 14, 2}, box.make(Kind::sand));
    box.world.set({2, 4, 2}, box.make(Kind::water));
    box.fill({4, 4, 8}, {14, 4, 8}, box.make(Kind::soil).with_amount(0));
    box.world.set({14, 4, 8}, box.make(Kind::grass).with_amount(0));
    box.world.set({3, 4, 8}, box.make(Kind::water));
    ASSERT_TRUE(box.settle(1000));
    for (const int y : {4, 5, 6}) EXPECT_EQ(box.world.block({2, y, 2}).kind(), Kind::sand);
    EXPECT_EQ(box.world.block({2, 7, 2}).kind(), Kind::water);
    EXPECT_EQ(box.world.block({5, 4, 8}).kind(), Kind::grass);
    EXPECT_EQ(box.world.block({14, 4, 8}).kind(), Kind::soil);
}

TEST(Nature, ARateOutOfRangeIsNamed) {
    EXPECT_ERROR(Nature{.rain = 2}.shoal_validate(), "rain must be from 0 to 1");
    Terrarium box;
    box.nature.heat_every = -1;
    EXPECT_CHECK(box.step(), "heat_every");
}

TEST(BlockChanges, TakeAWorldBackAndAreRefusedWhole) {
    Terrarium box({3, 1});
    box.world.set({1, 9, 1}, box.make(Kind::water));
    box.nature.fall_every = 1;
    box.step(2);
    const BlockChanges changes = box.world.changes();
    ASSERT_EQ(changes.chunks.size(), 1);
    box.world.set({40, 9, 1}, brick);
    box.step();
    const std::uint64_t later = box.world.fingerprint();

    const auto restore_after = [&](auto spoil) {
        BlockChanges spoilt = changes;
        spoil(spoilt);
        return box.world.set_changes(spoilt);
    };
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.version = 2; }), "version 2");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.chunks[0].bytes.resize(9); }), "chunk 0, 0");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.chunks[0].place.x = 3; }), "outside");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.chunks.push_back(c.chunks[0]); }), "twice");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.seed = 6; }), "seed 6");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { c.generator = "dunes"; }), "'dunes'");
    EXPECT_ERROR(restore_after([](BlockChanges& c) { std::swap(c.kinds[1], c.kinds[2]); }),
                 "'glass' where this program has 'water'");
    EXPECT_ERROR(Terrarium({4, 1}).world.set_changes(changes), "3 by 1");
    EXPECT_ERROR(Terrarium({3, 1}, 17).world.set_changes(changes), "other land");
    EXPECT_EQ(box.world.fingerprint(), later);

    ASSERT_TRUE(box.world.set_changes(changes));
    EXPECT_EQ(box.world.fingerprint(), changes.fingerprint);
    EXPECT_EQ(box.world.age(), 2);
    EXPECT_EQ(box.world.block({40, 9, 1}), air);
}

}  // namespace
