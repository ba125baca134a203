#include <mutex>
#include <semaphore>

#include "hexworld/lands.hpp"
#include "support/temp_folder.hpp"
#include "support/waiting.hpp"

namespace {

using namespace lands;

/// A world that lists the chunks that it generates, and whose background thread can be held up.
class Streamed : public testing::Test {
protected:
    void hold_up() {
        jobs.schedule_background([this] { gate.acquire(); });
    }

    void settle(const std::vector<Viewpoint>& viewpoints) {
        ASSERT_TRUE(support::eventually([&] {
            world.stream(viewpoints);
            const StreamStats stats = world.stats();
            return stats.to_load + stats.to_mesh + stats.jobs == 0;
        }));
    }

    std::mutex lock;
    std::vector<ivec2> made;
    std::binary_semaphore gate{0};
    bool throws = false;
    JobSystem jobs{{.threads = 2}};
    HexWorld world =
        *HexWorld::open(jobs, {.generator = {.name = "listed",
                                             .fill =
                                                 [this](NewChunk& chunk) {
                                                     const std::scoped_lock guard(lock);
                                                     if (std::exchange(throws, false)) throw std::range_error("");
                                                     made.emplace_back(chunk.corner().x / 16, chunk.corner().z / 16);
                                                     chunk.fill_layers(0, 32, stone);
                                                 }},
                               .save_seconds = 0});
};

TEST_F(Streamed, LoadsTheNearestFirstForAnyNumberOfObservers) {
    const std::vector<Viewpoint> viewpoints{at_chunk({50, 50}, 5), at_chunk({100, 50}, 3, false),
                                            at_chunk({50, 50}, 2)};
    settle(viewpoints);
    const auto distance = [](ivec2 chunk) { return glm::distance(vec2(chunk), vec2(chunk.x < 75 ? 50 : 100, 50)); };
    EXPECT_TRUE(std::ranges::is_sorted(made, {}, distance));
    EXPECT_EQ(world.stats().meshed, 97);
    EXPECT_EQ(made.size(), 145 + 37);
    EXPECT_EQ(world.stats().stalls, 0);
}

TEST_F(Streamed, CancelsWhatIsNoLongerWanted) {
    hold_up();
    world.stream(std::array{at_chunk({50, 50}, 8)});
    const std::size_t started = world.stats().jobs;
    world.stream(std::array{at_chunk({150, 50}, 0, false)});
    gate.release();
    settle({at_chunk({150, 50}, 0, false)});
    EXPECT_GT(started, 10);
    EXPECT_EQ(world.stats().canceled, started);
    EXPECT_EQ(made, std::vector{ivec2(150, 50)});
}

TEST_F(Streamed, SaysHowFarItHasGotWithEachChunk) {
    hold_up();
    world.stream(std::array{at_chunk({50, 50}, 8)});
    EXPECT_EQ(world.chunk_status({50, 50}), ChunkStatus::in_job);
    EXPECT_EQ(world.chunk_status({58, 50}), ChunkStatus::queued);
    gate.release();
    catch_up(world, at_chunk({50, 50}, 1));
    catch_up(world, at_chunk({51, 50}, 1));
    world.set({16 * 51, 40, 16 * 48}, brick);
    EXPECT_EQ(world.chunk_status({51, 48}), ChunkStatus::unsaved);
    EXPECT_EQ(world.chunk_status({52 + 256, 50}), ChunkStatus::meshed);
    EXPECT_EQ(world.chunk_status({53, 50}), ChunkStatus::loaded);
    EXPECT_EQ(world.chunk_status({48, 50}), ChunkStatus::lingering);
    EXPECT_EQ(world.chunk_status({58, 50}), ChunkStatus::absent);
}

TEST_F(Streamed, PacingOverABorderReloadsNothing) {
    for (int step = 0; step < 3; ++step) catch_up(world, at_chunk({step - 1, 0}, 4));
    const std::size_t loaded = made.size();
    for (int step = 0; step < 12; ++step) catch_up(world, at_chunk({step % 3 - 1, 0}, 4));
    EXPECT_EQ(made.size(), loaded);
    EXPECT_EQ(world.stats().released, 0);
    world.catch_up({});
    EXPECT_EQ(world.stats().chunks, 0);
}

TEST_F(Streamed, AnEditIsNotLostToTheLoadThatItOvertook) {
    hold_up();
    world.stream(std::array{at_chunk({0, 0}, 0, false)});
    world.set({1, 1, 1}, brick);
    ASSERT_TRUE(world.save());
    for (int frame = 0; frame < 300; ++frame) world.stream({});
    gate.release();
    settle({at_chunk({0, 0}, 0, false)});
    EXPECT_EQ(world.block({1, 1, 1}), brick);
}

TEST_F(Streamed, ManyThreadsMayReadWhatIsNotLoadedAndItIsReleasedLater) {
    const auto count_stone = [&](std::size_t begin, std::size_t /*end*/) {
        return world.block({static_cast<int>(begin), 31, 0}) == stone ? 1 : 0;
    };
    EXPECT_EQ(jobs.parallel_reduce(60, 1, 0, count_stone, std::plus()), 60);
    EXPECT_EQ(world.stats().stalls, 4);
    world.stream({});
    EXPECT_EQ(world.stats().chunks, 4);
    for (int frame = 0; frame < 120; ++frame) world.stream({});
    EXPECT_EQ(world.stats().chunks, 0);
}

TEST_F(Streamed, ChunksThatStallsHaveLoadedGoAsFastAsTheyCome) {
    for (int frame = 0; frame < 250; ++frame) {
        for (int x = 0; x < 60; ++x) ASSERT_EQ(world.block({16 * x, 0, 16 * frame}), stone);
        world.stream({});
    }
    EXPECT_LE(world.stats().chunks, 120 * 60);
}

TEST_F(Streamed, AGeneratorsExceptionReachesTheCallerAndTheChunkIsTriedAgain) {
    throws = true;
    EXPECT_THROW(catch_up(world, at_chunk({0, 0}, 1)), std::range_error);
    catch_up(world, at_chunk({0, 0}, 1));
    EXPECT_EQ(world.stats().meshed, 9);
}

TEST_F(Streamed, RefusesWhatItCannotHold) {
    EXPECT_FALSE(world.set({0, 256, 0}, brick) || world.set({0, -1, 0}, brick));
    EXPECT_EQ(world.block({0, -1, 0}).kind(), BlockKind::bedrock);
    EXPECT_EQ(world.block({0, 256, 0}), air);
    EXPECT_CHECK(world.set({0, 0, 0}, Block{40}), "no kind with the number 40");
    NewChunk chunk(world.grid(), world.kinds(), 0, 1, {});
    EXPECT_CHECK(chunk.set({0, 0, 0}, Block{40}), "no kind with the number 40");
    EXPECT_CHECK(chunk.fill_layers(0, 1, Block{40}), "no kind with the number 40");
    EXPECT_CHECK(world.set_note("a", std::string(HexWorld::max_note_bytes, 'x')), "may have 1048576");
    EXPECT_ERROR(HexWorld::open(jobs, {.grid = {{257, 1}}}), "from 1 to 256", "257 by 1");
    EXPECT_ERROR(HexWorld::open(jobs, {.generator = {.name = "idle"}}), "a function");
}

TEST(RoundTheWorld, AnObserverFindsItsEditsAgainWithMemoryFlat) {
    const support::TempFolder folder;
    JobSystem jobs({.threads = 2});
    const int chunks = support::sanitized ? 32 : 256;
    for (const ivec2 way : {ivec2(1, 0), ivec2(0, -1)}) {
        HexWorld world =
            *HexWorld::open(jobs, {.path = way.x == 1 ? folder.path("world") : "", .seed = 3, .grid = {ivec2(chunks)}});
        const auto mark_at = [&](int step) {
            return ivec3(way.x, 0, way.y) * 16 * step + ivec3(5, 60 + step % chunks % 9, 5);
        };
        std::size_t most_chunks = 0;
        std::size_t most_bytes = 0;
        for (int step = 0; step < chunks + 20; ++step) {
            catch_up(world, {world.grid().center(mark_at(step)), {.radius = 2}});
            const Block mark = brick.with_amount(step % chunks);
            ASSERT_EQ(world.block(mark_at(step)) == mark, step >= chunks) << step;
            world.set(mark_at(step), mark);
            ASSERT_TRUE(step % 4 != 0 || world.save());
            most_chunks = std::max(most_chunks, world.stats().chunks);
            most_bytes = std::max(most_bytes, world.stats().bytes);
        }
        // The range has 45 chunks, and some linger behind it.
        EXPECT_LE(most_chunks, 64);
        EXPECT_LT(most_bytes, 64 * 150'000);
        EXPECT_GT(world.stats().released, 7 * chunks);
        EXPECT_EQ(world.stats().stalls, 0);
    }
}

}  // namespace
