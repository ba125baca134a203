// Each built-in environment, alone and among others, and through snapshots and saves.

#include <shoal/core/input_file.hpp>
#include <shoal/hexworld.hpp>

#include "danmaku/task.hpp"
#include "games.hpp"
#include "gym/episodes.hpp"
#include "gym/loaders.hpp"
#include "whales/task.hpp"

namespace {

using namespace episodes;

/// Each has a time limit of 12 steps, so that the tests cross from one episode into the next.
std::shared_ptr<const EnvironmentType> built_in(std::string_view name) {
    const auto in_blocks = [](AgentTask task, AgentSensors sensors) {
        task.max_steps = 12;
        return share(make_environment(std::move(task), sensors));
    };
    const auto in_game = [](const Game& game, auto task, std::vector<Assignment> settings) {
        task.max_steps = 12;
        task.settings = std::move(settings);
        return share(make_environment(game, task));
    };
    if (name == "find_water") return in_blocks(AgentTask::find_water(1), AgentSensors::senses);
    if (name == "dig_well") return in_blocks(AgentTask::dig_well(1), AgentSensors::sight);
    if (name == "danmaku") return in_game(danmaku::game(), danmaku::task(), {});
    return in_game(whales::game(), whales::task(), {{"whales.fish", "300"}});
}

class BuiltIn : public testing::TestWithParam<const char*> {
protected:
    const std::shared_ptr<const EnvironmentType> type = built_in(GetParam());
    JobSystem one{{.threads = 1}};
    JobSystem three{{.threads = 3}};
};

TEST_P(BuiltIn, AWorldFollowsFromItsSeedOnAnyThreadsAndSimdTarget) {
    VectorEnvironment many = *VectorEnvironment::create(three, type, {.worlds = 4});
    many.reset(10).require();
    EXPECT_NE(many.world(0).state_hash(), many.world(1).state_hash());
    const std::uint64_t wanted = play(many, 2, 16);
    for (const SimdTarget simd : SimdTarget::available()) {
        // A single world spreads its own systems over the threads.
        VectorEnvironment alone = *VectorEnvironment::create(simd == SimdTarget() ? three : one, type, {.simd = simd});
        alone.reset(12).require();
        EXPECT_EQ(play(alone, 0, 16), wanted) << simd.name();
    }
}

TEST_P(BuiltIn, ASnapshotOrASaveGivesAnyWorldTheSameFuture) {
    VectorEnvironment first = *VectorEnvironment::create(one, type);
    first.reset(5).require();
    play(first, 0, 8);
    const VectorEnvironment::Snapshot snapshot = *first.snapshot(0);
    const std::string saved = *save_episode(first, 0);
    const std::uint64_t future = play(first, 0, 8);

    VectorEnvironment others = *VectorEnvironment::create(three, type, {.worlds = 4});
    const std::vector<std::size_t> all = {0, 1, 2, 3};
    for (const std::size_t world : {0, 3}) {
        others.restore(all, std::vector(4, snapshot)).require();
        play(others, 0, 2);
        others.restore(all, std::vector(4, snapshot)).require();
        EXPECT_EQ(play(others, world, 8), future);
    }
    load_episode(others, 1, saved).require();
    EXPECT_EQ(play(others, 1, 8), future);
}

TEST_P(BuiltIn, AFrozenEpisodeStillLoads) {
    const std::string path = detail::concat({SAMPLES, GetParam(), ".episode"});
    VectorEnvironment environment = *VectorEnvironment::create(one, type);
    load_episode(environment, 0, *read_file(path, 1 << 20)).require();
    play(environment, 0, 3);
    EXPECT_EQ(environment.truncated()[0], 0);
    play(environment, 0, 1);
    EXPECT_EQ(environment.truncated()[0], 1) << "it was saved after 8 of 12 steps";
}

TEST_P(BuiltIn, AnotherTasksEpisodeIsRefused) {
    VectorEnvironment environment = *VectorEnvironment::create(one, type);
    for (const std::string_view other : {"find_water", "dig_well", "danmaku", "whales"}) {
        if (other == GetParam()) continue;
        const std::string bytes = *read_file(detail::concat({SAMPLES, other, ".episode"}), 1 << 20);
        EXPECT_ERROR(load_episode(environment, 0, bytes), "cannot load the saved episode") << other;
    }
    EXPECT_ERROR(load_episode(environment, 0, "rubbish"), "the saved episode");
}

INSTANTIATE_TEST_SUITE_P(All, BuiltIn, testing::Values("find_water", "dig_well", "danmaku", "whales"));

TEST(Episodes, DamagedOnesAreRefusedOrPlayOn) {
    const std::string whole = *read_file(SAMPLES "find_water.episode", 1 << 20);
    const std::string contents = container::unpack(whole, nullptr, 1 << 20)->contents;
    EXPECT_TRUE(loaders::episode(contents));
    Random random(1);
    int refused = 0;
    for (int round = 0; round < 200; ++round) {
        // The values lie at the end, after the table of types.
        std::string damaged = contents;
        damaged[damaged.size() - 1 - random.below(round % 2 == 0 ? 400 : 2500)] = static_cast<char>(random.below(256));
        refused += loaders::episode(damaged) ? 0 : 1;
    }
    EXPECT_GT(refused, 20);
}

}  // namespace
