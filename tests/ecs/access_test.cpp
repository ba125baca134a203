#include "ecs/components.hpp"
#include "support/checks.hpp"
#include "support/waiting.hpp"

namespace {

using namespace shoal;
using namespace parts;

class AccessChecks : public testing::Test {
protected:
    void SetUp() override {
        if (!checks_enabled) GTEST_SKIP() << "this build has the checks off";
    }

    JobSystem jobs{{.threads = 2}};
    World world{jobs};
    Schedule schedule{world};
    Entity fish = world.spawn(Position{}, Velocity{});
    Entity leader = world.spawn(Position{5}, Hungry{});
};

TEST_F(AccessChecks, AnUndeclaredWriteNamesBothSystemsAndTheComponent) {
    schedule.add("reader", [](Query<const Velocity>) {});
    schedule.add("cheat", [&](Query<const Velocity>) { world.get<Velocity>(fish).x = 1; });
    EXPECT_CHECK(schedule.run(), "system 'cheat' writes parts::Velocity without declaring",
                 "system 'reader', which reads it", "Lookup<parts::Velocity>");
}

TEST_F(AccessChecks, EveryWayIntoTheWorldIsChecked) {
    world.set_singleton(Health{});
    const Query<const Position> kept = world.query<const Position>();
    const auto run = [&](const auto& body) {
        Schedule own(world);
        own.add("cheat", [&](Query<Health>) { body(); });
        own.run();
    };
    EXPECT_CHECK(run([&] { kept.each([](const Position&) {}); }), "'cheat' reads parts::Position");
    EXPECT_CHECK(run([&] { world.singleton<const Health>(); }), "'cheat' reads the singleton parts::Health");
    EXPECT_CHECK(run([&] { world.get<Position>(fish); }), "'cheat' writes parts::Position");
    EXPECT_CHECK(run([&] { world.add(fish, Position{}); }), "'cheat' cannot add parts::Position");
    EXPECT_CHECK(run([&] { world.state_hash(); }), "'cheat' reads");
    EXPECT_CHECK(run([&] { jobs.wait(jobs.schedule([&] { world.get<const Position>(fish); })); }), "'cheat' reads");
}

TEST_F(AccessChecks, DeclaredAccessAndOtherWorldsPass) {
    World other;
    const Entity stranger = other.spawn(Velocity{3});
    schedule.add("honest", [&](Query<Position>) { world.get<Position>(fish).x = other.get<Velocity>(stranger).x; });
    schedule.add("reader", [&](const World& all, Lookup<Velocity> velocities) {
        velocities[fish].x = all.get<Position>(fish).x;
    });
    schedule.run();
    EXPECT_EQ(world.get<Velocity>(fish).x, 3);
}

TEST_F(AccessChecks, AParallelQueryMayNotReadWhatItWrites) {
    Entity target = leader;
    schedule.add("follow", [&](Query<Position, With<Velocity>> followers, Lookup<const Position> positions) {
        followers.par_each([&](Position& position) { position = positions[target]; });
    });
    schedule.run();
    EXPECT_EQ(world.get<Position>(fish).x, 5);
    target = fish;
    EXPECT_CHECK(schedule.run(), "system 'follow' reads parts::Position", "parallel query writes it");

    const auto all_pairs = [&](Position&) { world.query<const Position>().each([](const Position&) {}); };
    world.query<Position>().each(all_pairs);
    EXPECT_CHECK(world.query<Position>().par_each(all_pairs), "reads parts::Position");
}

TEST_F(AccessChecks, AParallelQueryWritesElsewhereOnlyOnAPromise) {
    const Lookup<Position> positions = world.lookup<Position>();
    const Query<const Velocity> query = world.query<const Velocity>();
    EXPECT_CHECK(query.par_each([&](const Velocity&) { positions[leader].x = 1; }), "writes parts::Position",
                 "assume_disjoint");
    query.par_each([&](const Velocity&) { positions.assume_disjoint()[leader].x = 2; });
    EXPECT_EQ(positions[leader].x, 2);
}

TEST_F(AccessChecks, AnotherScheduleOrThreadMayNotCutIn) {
    std::atomic<bool> running = false;
    std::atomic<bool> done = false;
    schedule.add("mover", [&](Query<Position>) {
        running = true;
        support::eventually([&] { return done.load(); });
    });
    Schedule second(world);
    second.add("painter", [](Query<const Position>) {});
    const std::jthread thread([&] { schedule.run(); });
    ASSERT_TRUE(support::eventually([&] { return running.load(); }));
    EXPECT_CHECK(second.run(), "system 'painter' reads parts::Position", "system 'mover', which writes it");
    EXPECT_CHECK(world.get<const Position>(fish), "outside", "system 'mover'");
    EXPECT_EQ(world.get<Velocity>(fish).x, 0);
    done = true;
}

}  // namespace
