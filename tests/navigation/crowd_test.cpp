#include "navigation/crowd/avoidance.hpp"
#include "navigation/harness.hpp"

namespace {

using namespace levels;

/// The mean of each agent's deepest overlap with another.
float mean_overlap(const World& world) {
    std::vector<vec3> points;
    world.query<With<NavAgent>, const Position>().each([&](const Position& at) { points.push_back(at.value); });
    NeighborGrid grid;
    const float touch = 2 * NavAgent().radius;
    grid.build(points, touch, world.jobs());
    float sum = 0;
    for (const vec3& point : points) {
        float nearest = touch;
        grid.each_within(point, touch, [&](std::uint32_t other) {
            if (&points[other] != &point) nearest = std::min(nearest, glm::distance(point, points[other]));
        });
        sum += touch - nearest;
    }
    return sum / static_cast<float>(points.size());
}

/// Local avoidance for one walker, against all others in turn.
detail::nav::Steering steer_plainly(std::span<const vec3> points, std::span<const detail::nav::Walker> walkers,
                                    std::size_t index, float range, float floor_gap) {
    using namespace detail::nav::avoidance;
    const auto shortened = [](vec2 v, float most) { return glm::length(v) > most ? glm::normalize(v) * most : v; };
    const detail::nav::Walker& self = walkers[index];
    vec2 push(0);
    vec2 back(0);
    vec2 dodge(0);
    float excesses = 0;
    std::vector<std::pair<vec2, float>> limits;
    for (std::size_t i = 0; i < walkers.size(); ++i) {
        const detail::nav::Walker& other = walkers[i];
        const vec2 offset(points[i].x - points[index].x, points[i].z - points[index].z);
        if (i == index || glm::length(offset) >= range || std::abs(other.height - self.height) >= floor_gap) continue;
        const vec2 normal = glm::normalize(offset);
        const float gap = glm::length(offset) - self.radius - other.radius;
        const bool is_fellow = self.party == other.party;
        const bool yields = self.rank > other.rank;
        push += normal * std::min(gap, 0.0F) * (yields && !is_fellow ? yielding_stiffness : stiffness);
        const float allowed = std::max(gap, 0.0F) / headway + trust * glm::length(other.velocity) +
                              (yields ? 0 : creep * glm::length(self.wish));
        const float excess = std::max(glm::dot(self.wish, normal) - allowed, 0.0F);
        const bool is_alike = glm::dot(self.wish, other.wish) > 0;
        if (!is_fellow && !is_alike) dodge += normal * excess;
        if (!(is_fellow ? yields : is_alike && glm::dot(self.wish + other.wish, normal) > 0)) continue;
        back += normal * excess;
        excesses += excess * excess;
        limits.emplace_back(normal, allowed);
    }
    dodge = shortened(dodge, glm::length(self.wish));
    vec2 wanted = self.wish - dodge * courtesy + vec2(-dodge.y, dodge.x) * sidestep;
    if (excesses > 0) wanted -= back * excesses / glm::dot(back, back);
    vec2 velocity = self.velocity + shortened(shortened(wanted, glm::length(self.wish)) - self.velocity, self.agility);
    for (const auto& [normal, allowed] : limits) {
        if (glm::dot(velocity, normal) > allowed) velocity *= allowed / glm::dot(velocity, normal);
    }
    return {velocity, shortened(push, self.radius / 4)};
}

TEST(Crowd, TheAvoidanceKernelAgreesWithAPlainLoopOnEveryTarget) {
    Random random(5);
    const auto any_velocity = [&] { return vec2{random.uniform(-3, 3), random.uniform(-3, 3)}; };
    std::vector<vec3> points;
    std::vector<detail::nav::Walker> walkers;
    for (int i = 0; i < 1100; ++i) {
        points.push_back(random.in_box({-9, 0, -9}, {9, 0, 9}));
        walkers.push_back({any_velocity(), any_velocity() * random.uniform(), random.uniform(0, 3),
                           random.uniform(0.2F, 0.5F), random.uniform(0, 5), random.uniform(), i % 7 == 0 ? 1U : 2U});
    }
    JobSystem jobs({.threads = 2});
    for (const SimdTarget simd : SimdTarget::available()) {
        std::vector<detail::nav::Steering> steerings(points.size());
        detail::nav::Avoidance().steer(points, walkers, 1.5F, 1.6F, steerings, jobs, simd);
        for (std::size_t i = 0; i < points.size(); i += 3) {
            const detail::nav::Steering expected = steer_plainly(points, walkers, i, 1.5F, 1.6F);
            ASSERT_LT(glm::distance(steerings[i].velocity, expected.velocity), 1e-3F);
            ASSERT_LT(glm::distance(steerings[i].push, expected.push), 1e-5F);
        }
    }
}

TEST(Crowd, ACrowdDrainsThroughANarrowDoorwayAndNoneGoesThroughTheWall) {
    for (const bool by_field : {true, false}) {
        Game game;
        add_two_rooms(game.world, 1.4F);
        game.bake();
        const vec3 goal(8, 0, 6);
        const Entity flow = game.flow_to(goal);
        Random random(2);
        int left = support::sanitized ? 40 : 200;
        for (int i = 0; i < left; ++i) {
            const Entity walker =
                game.world.spawn(NavAgent{.flow = flow}, Position{random.in_box({-15, 0, -8}, {-1, 0, 8})});
            if (!by_field) game.world.add(walker, NavDestination{goal + random.in_box({-4, 0, -9}, {4, 0, 9})});
        }
        for (int tick = 0; tick < 4000 && left > 0; ++tick) {
            game.app.tick();
            game.world.query<With<NavAgent>, const Position>().each(
                [](const Position& at) { ASSERT_TRUE(std::abs(at.value.x) > 0.3F || std::abs(at.value.z) < 0.6F); });
            ASSERT_TRUE(tick % 20 != 0 || game.worst_stray() < 0.005F);
            ASSERT_TRUE(tick % 200 != 199 || mean_overlap(game.world) < 0.12F) << mean_overlap(game.world);
            left -= game.remove_arrivals();
        }
        EXPECT_EQ(left, 0);
    }
}

TEST(Crowd, TwoCrowdsPassEachOtherInADoorway) {
    for (const float doorway : {1.4F, 3.0F}) {
        Game game;
        add_two_rooms(game.world, doorway);
        game.bake();
        Random random(4);
        int left = 0;
        for (const float side : {-1.0F, 1.0F}) {
            const Entity flow = game.flow_to({15 * side, 0, 0}, 0);
            for (int i = 0; i < 30; ++i, ++left)
                game.world.spawn(NavAgent{.flow = flow}, Position{random.in_box({2, 0, -5}, {10, 0, 5}) * -side});
        }
        for (int tick = 0; tick < 3000 && left > 0; ++tick) {
            game.app.tick();
            left -= game.remove_arrivals();
        }
        EXPECT_EQ(left, 0) << doorway;
    }
}

TEST(Crowd, AgentsWhosePathsAllCrossInOnePointGetThrough) {
    Game game;
    add_ground(game.world, 20);
    game.bake();
    int left = 120;
    for (int i = 0; i < left; ++i) {
        const vec3 start = math::direction_of(2 * math::pi * static_cast<float>(i) / 120, 0) * 18.0F;
        game.send(false, start, -start);
    }
    for (int tick = 0; tick < 1500 && left > 0; ++tick) {
        game.app.tick();
        ASSERT_TRUE(tick % 30 != 0 || mean_overlap(game.world) < 0.15F) << mean_overlap(game.world);
        left -= game.remove_arrivals();
    }
    EXPECT_EQ(left, 0);
}

TEST(Crowd, AHordeStormsAKeepOfTwoFloors) {
    constexpr int horde = support::sanitized ? 100 : 2000;
    Game game;
    const Keep keep(game.world);
    FlowField chase;
    for (const vec3 player : {vec3(-10, 4.4F, -4), vec3(-12, 4.4F, 10)})
        chase.goals.push_back(game.world.spawn(Position{player}));
    const Entity flow = game.world.spawn(chase);
    Random random(1);
    for (int i = 0; i < horde; ++i)
        game.world.spawn(NavAgent{.flow = flow, .stop_distance = 1.2F}, Position{Keep::outside(random)});
    int arrived = 0;
    for (int tick = 0; tick < 90 * 60 && arrived < horde * 95 / 100; ++tick) {
        game.app.tick();
        arrived += game.remove_arrivals();
        if (tick % 300 != 299) continue;
        ASSERT_LT(game.worst_stray(), 0.02F);
        ASSERT_LT(mean_overlap(game.world), 0.1F);
    }
    EXPECT_GE(arrived, horde * 95 / 100);
}

TEST(Crowd, AgentsFromOnePointSpreadOutAndComeToRestAroundTheirGoal) {
    Game game;
    add_ground(game.world, 20);
    game.bake();
    const Entity flow = game.flow_to({5, 0, 0});
    constexpr int count = 300;
    for (int i = 0; i < count; ++i) game.world.spawn(NavAgent{.flow = flow}, Position{{-10, 0, 0}});
    game.run(1200);
    float speeds = 0;
    vec3 sum(0);
    game.world.query<const Position, const Velocity>().each([&](const Position& at, const Velocity& velocity) {
        speeds += glm::length(velocity.value);
        sum += at.value;
    });
    EXPECT_LT(speeds / count, 0.1F);
    EXPECT_LT(mean_overlap(game.world), 0.03F);
    EXPECT_TRUE(is_near(sum / float{count}, {5, 0, 0}, 2.5F));
}

TEST(Crowd, AgentsIgnoreThoseOnAnotherFloorAndPushIdleOnesAside) {
    Game game;
    const Keep keep(game.world);
    const Entity above = game.world.spawn(NavAgent{}, Position{{-10, Keep::upstairs, 0}});
    const Entity in_the_way = game.world.spawn(NavAgent{}, Position{{-10, 0, 0}});
    const Entity walker = game.send(false, {-10, 0, -5}, {-10, 0, 5});
    game.run(240);
    EXPECT_TRUE(game.agent(walker).reached());
    EXPECT_EQ(game.position(above), vec3(-10, Keep::upstairs, 0));
    EXPECT_NE(game.position(in_the_way), vec3(-10, 0, 0));
}

TEST(Crowd, EachAgentGoesToTheGoalThatIsNearestByPathAndFollowsIt) {
    Game game;
    add_two_rooms(game.world, 2);
    game.bake();
    const Entity behind_the_wall = game.world.spawn(Position{{2, 0, 15}});
    const Entity in_the_room = game.world.spawn(Position{{-12, 0, 15}});
    const Entity flow = game.world.spawn(FlowField{{behind_the_wall, in_the_room}});
    const Entity walker =
        game.world.spawn(NavAgent{.flow = flow, .base_offset = 0.9F}, Position{{-2, 0, 15}}, Rotation{});
    const Entity stalker = game.world.spawn(NavAgent{}, NavDestination{.target = in_the_room}, Position{{-18, 0, -18}});
    for (int tick = 0; tick < 600; ++tick) {
        game.position(in_the_room).z -= 0.03F;
        game.app.tick();
    }
    EXPECT_EQ(game.agent(walker).goal, in_the_room);
    EXPECT_TRUE(is_near(game.position(walker), game.position(in_the_room) + vec3(0, 0.9F, 0), 1.5F));
    EXPECT_TRUE(is_near(game.position(stalker), game.position(in_the_room), 1.5F));

    game.world.destroy(in_the_room);
    game.run(60);
    EXPECT_EQ(game.agent(walker).goal, behind_the_wall);
    EXPECT_TRUE(is_near(game.world.get<Rotation>(walker).value * vec3(0, 0, 1),
                        glm::normalize(game.world.get<Velocity>(walker).value), 0.2F));
    game.world.destroy(behind_the_wall);
    game.run(30);
    EXPECT_EQ(game.agent(walker).status, NavStatus::idle);
    EXPECT_EQ(game.world.get<Velocity>(walker).value, vec3(0));
}

TEST(Crowd, NoKnockbackTakesAnAgentOffTheMesh) {
    Game game;
    const Keep keep(game.world);
    Random random(8);
    for (int i = 0; i < 300; ++i) game.world.spawn(NavAgent{}, Position{random.in_box({-20, 0, -20}, {20, 4, 20})});
    for (int tick = 0; tick < 60; ++tick) {
        game.world.query<NavAgent>().each([&](NavAgent& agent) {
            const float speed = tick % 3 == 0 ? 1e5F : 40;
            agent.knockback = random.in_box({-speed, 0, -speed}, {speed, 0, speed});
        });
        game.app.tick();
        ASSERT_LT(game.worst_stray(), 0.02F);
    }
}

TEST(Crowd, AKnockbackThrowsAnAgentOnAParabolaAndDiesDown) {
    Game game;
    add_ground(game.world, 20);
    game.bake();
    const Entity walker = game.world.spawn(NavAgent{.knockback = {4, 4.905F, 0}});
    game.run(30);
    EXPECT_TRUE(is_near(game.position(walker), {2, 1.226F, 0}, 0.06F));
    game.run(60);
    EXPECT_TRUE(is_near(game.position(walker), {4.4F, 0, 0}, 0.12F));
    EXPECT_EQ(game.agent(walker).knockback, vec3(0));
}

TEST(Crowd, PathSearchesKeepToTheirBudgetAndAllGetTheirTurn) {
    Game game;
    add_two_rooms(game.world, 2);
    game.bake();
    game.world.singleton<NavigationSettings>().path_budget = 1;
    for (int i = 0; i < 40; ++i) game.send(false, {-10, 0, static_cast<float>(i) / 2}, {10, 0, 15});
    const auto& stats = game.world.singleton<NavigationStats>();
    for (std::uint64_t tick = 1; tick <= 10; ++tick) {
        game.app.tick();
        EXPECT_EQ(stats.paths, 4);
        EXPECT_GE(stats.paths_waiting, 40 - 4 * tick);
    }
    game.world.query<const NavDestination>().each([](const NavDestination& to) { EXPECT_TRUE(to.path); });
}

}  // namespace
