#include <bit>
#include <cmath>

#include "hexworld/terrarium.hpp"

namespace {

using namespace lands;

/// One agent in a terrarium, facing east.
class AgentBody : public testing::Test {
protected:
    void run(const AgentAction& action, int tenths = 1) {
        for (int i = 0; i < tenths; ++i) feet = step_agent(box.world, agent, feet, action, 0.1F);
    }
    AgentSenses senses() const { return senses_of(box.world, agent, feet); }
    std::uint64_t all_water() const { return box.census().water() + agent.water_held(); }

    Terrarium box;
    Agent agent{.heading = -math::pi / 2};
    vec3 feet = box.world.grid().center({4, 4, 4}) - vec3(0, 0.5F, 0);
};

TEST_F(AgentBody, WalksTurnsJumpsAndSwims) {
    const vec3 start = feet;
    run({.walk = 9}, 10);
    EXPECT_NEAR(feet.x - start.x, 4, 0.3);
    run({.turn = 1}, 5);
    run({.walk = 1, .turn = NAN}, 10);
    EXPECT_NEAR(feet.z - start.z, -4, 0.1);
    run({.jump = 1}, 3);
    EXPECT_GT(feet.y, 5);
    box.fill({0, 4, 0}, {15, 11, 15}, box.make(BlockKind::water));
    run({.jump = 1}, 10);
    EXPECT_GT(feet.y, 8);
    EXPECT_EQ(senses().swimming, 1);
}

TEST_F(AgentBody, ClearsNoHigherWallInLongerSteps) {
    box.fill({0, 4, 0}, {0, 5, 15}, stone);
    for (const float seconds : {0.1F, 0.3F, 1.0F}) {
        for (int step = 0; step < 80; ++step) {
            feet = step_agent(box.world, agent, feet, {.walk = 1, .jump = 1}, seconds);
            ASSERT_LT(feet.y, 6);
        }
    }
}

TEST_F(AgentBody, CarriesWhatItDigsAndSensesWhatIsRoundIt) {
    const Block soil = box.make(BlockKind::soil);
    box.world.set({5, 3, 4}, soil);
    EXPECT_EQ(senses().nearby[4], static_cast<float>(BlockKind::soil));
    const std::uint64_t water = all_water();
    run({.dig = 1, .aim = -1}, 2);
    EXPECT_EQ(agent.carried, soil);
    EXPECT_EQ(all_water(), water);
    run({.place = 1, .aim = 1});
    EXPECT_EQ(box.world.block({5, 5, 4}), soil);
    EXPECT_NEAR(senses().depth[3], HexGrid::column_step / 2, 0.01);
    EXPECT_EQ(senses().seen[3], static_cast<float>(BlockKind::soil));
    EXPECT_NEAR(senses().depth[14], 2 * Agent::eye_height, 0.01);
    EXPECT_EQ(senses().depth[0], AgentSenses::reach);

    // It is then to the right.
    run({.turn = 1 / 3.0F}, 10);
    EXPECT_EQ(senses().nearby[4 * 6 + 2], static_cast<float>(BlockKind::soil));
    box.world.set({4, 4, 3}, box.make(BlockKind::bedrock));
    run({.dig = 1});
    EXPECT_EQ(agent.carried.kind(), BlockKind::air);
}

TEST_F(AgentBody, SweatsDrinksAndDiesWithoutMakingOrLosingWater) {
    agent.endurance = 8;
    box.world.set({3, 3, 4}, box.make(BlockKind::water).with_amount(40));
    const std::uint64_t water = all_water();
    run({}, 41);
    EXPECT_EQ(senses().thirst, 0.5F);
    run({.drink = 1});
    EXPECT_EQ(box.world.block({3, 3, 4}).amount(), 32);
    run({}, 85);
    EXPECT_FALSE(agent.alive());
    const vec3 grave = feet;
    run({.walk = 1, .drink = 1}, 5);
    EXPECT_EQ(feet, grave);
    EXPECT_EQ(all_water(), water);
}

using Mind = AgentAction (*)(const AgentSenses&, Random&);

/// Takes some steps, and returns a hash of all that comes out of one world.
std::uint64_t play(AgentEnvironment& environment, std::size_t world, int steps) {
    Hasher hasher;
    Random random(3);
    for (int step = 0; step < steps; ++step) {
        const auto numbers = std::bit_cast<std::array<float, AgentAction::size>>(act_at_random({}, random));
        std::vector<float> actions;
        for (std::size_t i = 0; i < environment.size(); ++i)
            actions.insert(actions.end(), numbers.begin(), numbers.end());
        const AgentEnvironment::Results results = environment.step(actions);
        for (const float number : results.observations.subspan(world * AgentSenses::size, AgentSenses::size))
            hasher.add(std::bit_cast<std::uint32_t>(number));
        hasher.add(results.truncated[world]).add(environment.blocks(world).fingerprint());
    }
    return hasher.value();
}

TEST(AgentEnvironment, AWorldFollowsFromItsSeedAloneAndASnapshotServesAnyWorld) {
    AgentTask task = AgentTask::find_water(1);
    task.max_steps = 12;
    JobSystem one({.threads = 1});
    JobSystem three({.threads = 3});
    AgentEnvironment alone = *AgentEnvironment::create(one, task, 1, SimdTarget::available().back());
    AgentEnvironment many = *AgentEnvironment::create(three, task, 3);
    alone.reset(12);
    many.reset(10);
    EXPECT_NE(many.episode(0).position, many.episode(1).position);
    EXPECT_EQ(play(many, 2, 8), play(alone, 0, 8));

    const AgentEnvironment::Snapshot snapshot = many.snapshot(2);
    const std::uint64_t future = play(alone, 0, 10);
    EXPECT_EQ(alone.blocks(0).age(), 5);
    for (const std::size_t world : {2, 0}) {
        many.restore(world, snapshot);
        EXPECT_EQ(play(many, world, 10), future);
    }
    many.restore(1, snapshot);
    play(many, 1, 2);
    many.restore(1, snapshot);
    EXPECT_EQ(play(many, 1, 10), future);

    EXPECT_CHECK(alone.restore(0, snapshot), "not of this environment");
    EXPECT_CHECK(many.snapshot(3), "no world 3");
    EXPECT_CHECK(many.step(std::vector<float>(20)), "21 numbers");
}

TEST(AgentEnvironment, ATasksMemoryGoesWithItsSnapshotOnAnyLand) {
    AgentTask task = AgentTask::find_water(1);
    task.generator = Generator::landscape();
    task.fairy_steps = 0;
    task.judge = [](HexWorld& /*world*/, AgentEpisode& episode) {
        episode.memory[0] += episode.action.walk * static_cast<float>(episode.steps);
        return AgentTask::Verdict{episode.memory[0]};
    };
    JobSystem jobs({.threads = 1});
    AgentEnvironment worlds = *AgentEnvironment::create(jobs, task, 2);
    EXPECT_GT(worlds.episode(0).position.y, 16);
    worlds.step(std::vector<AgentAction>{{.walk = 1}, {}});
    worlds.restore(1, worlds.snapshot(0));
    EXPECT_EQ(worlds.step(std::vector<AgentAction>{{}, {.walk = 1}}).rewards[1], 3);
}

/// A hash of the observations, rewards, flags and block fingerprints in each step of four worlds of `find_water`. The
/// even worlds have a seeker and the odd ones a random agent, which digs, and soon dies and starts anew.
std::uint64_t hash_find_water(int steps, int threads, SimdTarget simd) {
    JobSystem jobs({.threads = threads});
    AgentEnvironment worlds = *AgentEnvironment::create(jobs, AgentTask::find_water(), 4, simd);
    Random random(1);
    Hasher hasher;
    std::vector<AgentAction> actions(worlds.size());
    for (int step = 0; step < steps; ++step) {
        for (std::size_t i = 0; i < actions.size(); ++i)
            actions[i] = (i % 2 == 0 ? seek_water : act_at_random)(worlds.senses(i), random);
        const AgentEnvironment::Results results = worlds.step(actions);
        for (const float number : results.observations) hasher.add(std::bit_cast<std::uint32_t>(number));
        for (std::size_t i = 0; i < actions.size(); ++i) {
            hasher.add(std::bit_cast<std::uint32_t>(results.rewards[i])).add(worlds.blocks(i).fingerprint());
            hasher.add(results.terminated[i]).add(results.truncated[i]);
        }
    }
    return hasher.value();
}

TEST(AgentEnvironment, FindWaterHasTheEpisodesOfShoal1OnEveryTarget) {
    // Both hashes come from a build of Shoal 1.0. In 2,000 steps the ponds dry up, and the seekers die too.
    constexpr int steps = support::sanitized ? 300 : 2000;
    constexpr std::uint64_t expected = support::sanitized ? 0x1b7cc5212c524650 : 0x3c5b2652702e3d17;
    for (int threads = 1; const SimdTarget simd : SimdTarget::available())
        EXPECT_EQ(hash_find_water(steps, std::exchange(threads, threads % 5 + 2), simd), expected) << simd.name();
}

TEST(AgentEnvironment, AWrongTaskIsRefused) {
    JobSystem jobs({.threads = 1});
    EXPECT_ERROR(AgentEnvironment::create(jobs, AgentTask::find_water(), 0), "not 0");
    EXPECT_ERROR(AgentEnvironment::create(jobs, AgentTask::find_water(9), 1), "8 chunks");
    EXPECT_ERROR(AgentEnvironment::create(jobs, {}, 1), "judge");
    AgentTask task = AgentTask::find_water(1);
    task.fairies = {{.name = "fall", .visits = {BlockKind::sand}}};
    EXPECT_ERROR(AgentEnvironment::create(jobs, task, 1), "'fall' must have a rule");
}

/// Walks to the nearest soil, digs into it, and drinks in the well.
AgentAction dig_for_water(const AgentSenses& senses, Random& random) {
    constexpr auto soil = static_cast<float>(BlockKind::soil);
    constexpr auto water = static_cast<float>(BlockKind::water);
    if (senses.nearby[0] == water || senses.nearby[1] == water) return {.drink = 1};
    const bool faces_hole = senses.nearby[0] == 0 || senses.nearby[4] == 0;
    if (senses.carried == soil) return faces_hole ? AgentAction{.walk = 0.3F} : AgentAction{.turn = 1};
    if (senses.nearby[4] == soil) return {.dig = 1, .aim = -1};
    AgentSenses disguised = senses;
    std::ranges::replace(disguised.seen, soil, water);
    return seek_water(disguised, random);
}

/// The mean of the first episodes' returns, which are seconds.
float mean_life(const AgentTask& task, std::size_t worlds, Mind mind) {
    JobSystem jobs;
    AgentEnvironment environment = *AgentEnvironment::create(jobs, task, worlds);
    environment.reset(1);
    Random random;
    std::vector<AgentAction> actions(worlds);
    std::vector<bool> is_over(worlds);
    float seconds = 0;
    while (std::ranges::count(is_over, false) > 0) {
        for (std::size_t i = 0; i < worlds; ++i) actions[i] = mind(environment.senses(i), random);
        const AgentEnvironment::Results results = environment.step(actions);
        for (std::size_t i = 0; i < worlds; ++i) {
            seconds += is_over[i] ? 0 : results.rewards[i];
            is_over[i] = is_over[i] || results.terminated[i] + results.truncated[i] != 0;
        }
    }
    return seconds / static_cast<float>(worlds);
}

TEST(AgentEnvironment, OnlyAnAgentThatDigsOutlivesItsThirstOverAquifers) {
    AgentTask task = AgentTask::dig_well(1);
    task.max_steps = 700;
    const std::size_t worlds = support::sanitized ? 3 : 10;
    EXPECT_LT(mean_life(task, worlds, seek_water), 24);
    EXPECT_GT(mean_life(task, worlds, dig_for_water), 50);
}

TEST(AgentEnvironment, TheSeekerOutlivesARandomAgentOver20Seeds) {
    if (support::sanitized) GTEST_SKIP() << "the test above runs the same code";
    const AgentTask task = AgentTask::find_water(1);
    const float seeker = mean_life(task, 20, seek_water);
    EXPECT_GT(seeker, 1.5F * mean_life(task, 20, act_at_random));
    EXPECT_LT(seeker, 200) << "the ponds have not dried";
}

}  // namespace
