#include "navigation/harness.hpp"

namespace {

using namespace levels;

/// Each test runs with agents on a flow field, and with agents on paths.
class Passages : public testing::TestWithParam<bool>, public Game {
protected:
    Entity send(vec3 start, vec3 goal) { return Game::send(GetParam(), start, goal); }

    /// Ground, with a terrace of 3 m from x = 5 on that nothing leads up to.
    void bake_terrace() {
        add_ground(world, 15);
        add_box(world, {5, 0, -15}, {15, 3, 15});
        bake();
    }
};
INSTANTIATE_TEST_SUITE_P(, Passages, testing::Bool());

TEST_P(Passages, AShutDoorStopsAnAgentJustBeforeItUntilItOpens) {
    add_two_rooms(world, 3);
    const Entity door = add_door(world, 3);
    bake();
    const Entity walker = send({-10, 0, 5}, {10, 0, 0});
    run(400);
    EXPECT_TRUE(agent(walker).partial);
    EXPECT_TRUE(is_near(position(walker), {-0.8F, 0, 0}, 0.6F));
    world.get<NavObstacle>(door).enabled = false;
    run(300);
    EXPECT_TRUE(agent(walker).reached());
}

TEST_P(Passages, AnAgentThatADoorShutsOnComesOutAndNoneGetsIn) {
    add_two_rooms(world, 3);
    bake();
    add_door(world, 3);
    const Entity caught = send({0.3F, 0, 0}, {10, 0, 0});
    const Entity thrown = send({-3, 0, 0}, {10, 0, 0});
    agent(thrown).knockback = {900, 0, 0};
    run(300);
    EXPECT_TRUE(agent(caught).reached());
    EXPECT_LT(position(thrown).x, -0.4F);
}

TEST_P(Passages, AnAgentWalksAroundAnObstacleThatIsPutInItsWay) {
    add_ground(world, 15);
    bake();
    const Entity walker = send({-10, 0, 0}, {10, 0, 0});
    run(30);
    const quat turned = math::angle_axis(0.4F, {0, 1, 0});
    world.spawn(NavObstacle{}, Position{{0, 1, 0}}, Rotation{turned}, Scale{{1, 2, 8}});
    // Neither of these is in the way: one can be stepped over, and the other passed under.
    world.spawn(NavObstacle{.size = {1, 0.3F, 40}}, Position{{5, 0.15F, 0}});
    world.spawn(NavObstacle{.size = {1, 1, 40}}, Position{{7, 2.5F, 0}});
    for (int tick = 0; tick < 600; ++tick) {
        app.tick();
        const vec3 local = glm::abs(glm::inverse(turned) * position(walker));
        ASSERT_GT(glm::length(glm::max(local - vec3(0.5F, 0, 4), 0.0F)), 0.39F);
    }
    EXPECT_TRUE(agent(walker).reached());
}

TEST_P(Passages, AJumpLeadsOneWayAndOnlyWhileItIsEnabled) {
    bake_terrace();
    const Entity link = world.spawn(NavLink{.start = {6, 3, 8}, .end = {3, 0, 8}, .enabled = false, .arc = 2});
    const Entity down = send({10, 3, 0}, {-5, 0, 0});
    const Entity up = send({-5, 0, -5}, {10, 3, -5});
    run(200);
    EXPECT_TRUE(agent(down).partial);

    world.get<NavLink>(link).enabled = true;
    EXPECT_EQ(NavSpace(world).find_path({10, 3, 0}, {-5, 0, 0}).corners.at(1), (NavCorner{{6, 3, 8}, link}));
    float highest = 0;
    for (int tick = 0; tick < 500; ++tick) {
        const vec3 before = position(down);
        app.tick();
        ASSERT_LT(glm::distance(position(down), before), 0.3F);
        if (agent(down).status == NavStatus::on_link) highest = std::max(highest, position(down).y);
    }
    EXPECT_NEAR(highest, 3.78F, 0.05F);
    EXPECT_TRUE(agent(down).reached());
    EXPECT_TRUE(agent(up).partial);
    world.get<NavLink>(link).two_way = true;
    run(700);
    EXPECT_TRUE(agent(up).reached());
}

TEST_P(Passages, ALinkIsTakenOnlyIfItsPenaltyIsWorthIt) {
    add_two_rooms(world, 3);
    bake();
    const Entity link = world.spawn(NavLink{.start = {-1, 0, 15}, .end = {1, 0, 15}});
    for (const float penalty : {15.0F, 35.0F}) {
        world.get<NavLink>(link).penalty = penalty;
        const Entity walker = send({-3, 0, 15}, {3, 0, 15});
        run(200);
        EXPECT_EQ(agent(walker).reached(), penalty == 15);
        world.destroy(walker);
    }
}

TEST_P(Passages, AgentsQueueForALiftThatTheGameRuns) {
    bake_terrace();
    const Entity lift = world.spawn(NavLink{.start = {4, 0, 0}, .end = {6, 3, 0}, .capacity = 0, .manual = true});
    const Entity first = send({-5, 0, 0}, {12, 3, 0});
    for (int i = 1; i < 10; ++i) position(world.instantiate(first)).z = static_cast<float>(i);
    const auto take_riders = [&] {
        int riders = 0;
        world.query<NavAgent, Position>().each([&](NavAgent& rider, Position& at) {
            if (rider.link != lift) return;
            EXPECT_EQ(at.value, rider.link_start);
            at.value = rider.link_end;
            rider.leave_link();
            ++riders;
        });
        return riders;
    };
    run(400);
    EXPECT_EQ(take_riders(), 0);
    world.query<const Velocity>().each([](const Velocity& waiting) { EXPECT_LT(glm::length(waiting.value), 0.5F); });
    world.get<NavLink>(lift).capacity = 4;
    for (const int expected : {4, 4, 2, 0}) {
        run(200);
        EXPECT_EQ(take_riders(), expected);
    }
    world.query<With<NavAgent>, const Position>().each([](const Position& at) { EXPECT_EQ(at.value.y, 3); });
}

TEST_P(Passages, AnAgentWhoseLinkIsDestroyedUnderItComesBackToTheMesh) {
    bake_terrace();
    const Entity link = world.spawn(NavLink{.start = {2, 0, 0}, .end = {6, 3, 0}, .speed = 0.5F});
    const Entity walker = send({0, 0, 0}, {12, 3, 0});
    run(100);
    ASSERT_EQ(agent(walker).link, link);
    world.destroy(link);
    run(200);
    EXPECT_TRUE(agent(walker).partial);
    EXPECT_LT(worst_stray(), 0.01F);
}

}  // namespace
