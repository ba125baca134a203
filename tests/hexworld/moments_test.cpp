#include <shoal/app/rewinder.hpp>
#include <shoal/transform.hpp>

#include "hexworld/lands.hpp"
#include "hexworld/state.hpp"
#include "support/waiting.hpp"

namespace {

using namespace lands;

TEST(Moments, AnyCanBeGoneToFromAnyOtherThoughItsChunksWereReleased) {
    JobSystem jobs;
    HexWorld world = *HexWorld::open(jobs, {.generator = flat()});
    Random random(8);
    std::vector<ivec3> cells(20);
    for (ivec3& cell : cells) cell = any_cell(random, {{4, 1}}, 20, 40);
    const auto contents = [&] {
        Hasher hasher;
        for (const ivec3 cell : cells) hasher.add(world.block(cell).bits);
        return std::pair(hasher.value(), world.fingerprint());
    };

    std::vector<std::pair<HexWorld::Moment, decltype(contents())>> moments(6, {world.mark(), contents()});
    for (int round = 0; round < 400; ++round) {
        auto& [moment, then] = moments[random.below(6)];
        const std::uint32_t choice = random.below(20);
        if (choice < 10) {
            world.set(cells[random.below(20)], brick.with_amount(round % 256));
        } else if (choice < 15) {
            std::tie(moment, then) = std::pair(world.mark(), contents());
        } else if (choice < 19) {
            ASSERT_TRUE(world.restore(moment));
            ASSERT_EQ(contents(), then) << round;
        } else {
            ASSERT_TRUE(world.save());
            for (int frame = 0; frame < 120; ++frame) world.stream({});
            ASSERT_EQ(world.stats().chunks, 0);
        }
    }
    EXPECT_FALSE(world.restore({}));
    EXPECT_FALSE(world.restore(HexWorld::open(jobs)->mark()));
}

TEST(Moments, AnOldOneKeepsOneCopyOfASectionHoweverManyComeAndGo) {
    JobSystem jobs;
    HexWorld world = *HexWorld::open(jobs, {.generator = flat()});
    const detail::hex::RevisionTree& revisions = detail::hex::State::of(world).revisions;
    HexWorld::Moment old = world.mark();
    for (int round = 0; round < 1000; ++round) {
        world.set({0, 0, 0}, brick.with_amount(round % 256));
        const HexWorld::Moment passing = world.mark();
        ASSERT_LE(revisions.section_count(), 4);
    }
    ASSERT_TRUE(world.restore(old));
    EXPECT_EQ(world.block({0, 0, 0}), stone);
    old = {};
    world.stream({});
    world.set({0, 0, 0}, brick);
    EXPECT_EQ(revisions.section_count(), 0);
}

TEST(Moments, ManyThreadsMayTakeAndDropThem) {
    JobSystem jobs({.threads = 4});
    HexWorld world = *HexWorld::open(jobs, {.generator = flat()});
    std::vector<HexWorld::Moment> moments(16);
    for (int round = 0; round < 200; ++round) {
        world.set({0, 0, 0}, brick.with_amount(round));
        jobs.parallel_for(moments.size(), 1, [&](std::size_t i, std::size_t /*end*/) { moments[i] = world.mark(); });
    }
    world.set({0, 0, 0}, air);
    ASSERT_TRUE(world.restore(moments[5]));
    EXPECT_EQ(world.block({0, 0, 0}), brick.with_amount(199));
}

TEST(Moments, TheFingerprintFollowsTheBlocksAndNotTheirHistory) {
    JobSystem jobs;
    HexWorld world = *HexWorld::open(jobs, {.generator = flat()});
    std::set<std::uint64_t> seen{world.fingerprint()};
    for (const ivec3 cell : {ivec3(0), ivec3(0, 1, 0), ivec3(0, 16, 0), ivec3(16, 0, 0), ivec3(0, 0, 16)}) {
        for (int bit = 0; bit < 32; bit += 7) {
            world.set(cell, Block{stone.bits ^ 1U << bit});
            EXPECT_TRUE(seen.insert(world.fingerprint()).second);
        }
        world.set(cell, stone);
        EXPECT_EQ(world.fingerprint(), 0);
    }
}

/// An app that digs a shaft, a block in each tick, so that each tick depends on the blocks.
struct Shaft {
    explicit Shaft(int threads = 1) : app({.threads = threads}) {
        app.add_plugin(HexWorldPlugin{*HexWorld::open(app.world().jobs(), {.generator = flat()})});
        app.world().spawn(Position{}, BlockObserver{1});
        app.add_system("dig", [](HexWorld& blocks) { blocks.set({0, surface_layer(blocks, {}) - 1, 0}, air); });
    }

    int depth() const { return 32 - surface_layer(app.world().singleton<HexWorld>(), {}); }

    App app;
};

TEST(HexWorldPlugin, SnapshotsAndRewindingTakeInTheBlocks) {
    Shaft shaft;
    World& world = shaft.app.world();
    auto& rewinder = shaft.app.observe<Rewinder>(RewindOptions{});
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 20; ++tick) {
        hashes.push_back(world.state_hash());
        shaft.app.tick();
    }
    for (const int tick : {5, 17, 0, 12}) {
        rewinder.go_to(tick);
        EXPECT_EQ(shaft.depth(), tick);
        EXPECT_EQ(world.state_hash(), hashes[tick]);
    }

    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(world));
    world.singleton<HexWorld>().set({9, 9, 9}, brick);
    shaft.app.note_edit();
    EXPECT_NE(world.state_hash(), hashes[12]);
    snapshot.restore(world);
    shaft.app.tick();
    EXPECT_EQ(world.state_hash(), hashes[13]);
    EXPECT_TRUE(blocks_match(world));

    Shaft other;
    snapshot.restore(other.app.world());
    other.app.note_edit();
    EXPECT_FALSE(blocks_match(other.app.world()));
}

TEST(HexWorldPlugin, StreamsInTicksAndInPausedFramesAndNeitherChangesTheHash) {
    Shaft waiting(1);
    Shaft hurried(3);
    waiting.app.world().singleton<Streaming>().waits = true;
    for (Shaft* shaft : {&waiting, &hurried}) shaft->app.tick();
    EXPECT_EQ(waiting.app.world().singleton<HexWorld>().stats().meshed, 9);
    EXPECT_EQ(waiting.app.world().state_hash(), hurried.app.world().state_hash());

    hurried.app.set_paused(true);
    EXPECT_TRUE(support::eventually([&] {
        hurried.app.frame(0.1);
        return hurried.app.world().singleton<HexWorld>().stats().meshed == 9;
    }));
}

TEST(HexWorldPlugin, StreamsInBareTicksAfterAFrameAndRoundAChildWhereItReallyIs) {
    Shaft shaft;
    World& world = shaft.app.world();
    shaft.app.add_plugin(TransformPlugin{});
    shaft.app.frame(0.1);
    const Entity cart = world.spawn(Position{{1000, 0, 0}}, LocalToWorld{});
    ASSERT_TRUE(world.set_parent(world.spawn(Position{}, LocalToWorld{}, BlockObserver{1}), cart));
    EXPECT_TRUE(support::eventually([&] {
        shaft.app.tick();
        return world.singleton<HexWorld>().stats().meshed == 18;
    }));
}

}  // namespace
