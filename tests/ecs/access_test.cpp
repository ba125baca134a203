#include <shoal/ecs/untyped.hpp>

#include <functional>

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

TEST_F(AccessChecks, UntypedCallsNeedWhatTheirTypedFormsDo) {
    const Entity dazed = world.spawn(Stunned{});
    world.set_singleton(Health{});
    const TypeInfo& type = type_info<Stunned>;
    const TypeInfo& health = type_info<Health>;
    const untyped::ChunkView chunk = untyped::archetype_of(world, dazed).chunk(0);
    const auto iterate = [&](untyped::Term::Kind kind) {
        const untyped::Term terms[] = {{kind, &type}};
        untyped::Query(world, terms).each_chunk([](const Chunk&, std::span<const untyped::ColumnView>) {});
    };
    const std::vector<std::function<void()>> reads = {[&] { untyped::get(world, dazed, type); },
                                                      [&] { untyped::enabled(world, dazed, type); },
                                                      [&] { chunk.column(0); },
                                                      [&] { chunk.enabled(0, 0); },
                                                      [&] { iterate(untyped::Term::Kind::read); },
                                                      [&] { untyped::singleton(world, health); },
                                                      [&] { untyped::singletons(world); },
                                                      [&] { untyped::singleton_written_since(world, health, {}); }};
    const std::vector<std::function<void()>> writes = {[&] { untyped::get_to_write(world, dazed, type); },
                                                       [&] { untyped::set_enabled(world, dazed, type, true); },
                                                       [&] { chunk.column_to_write(world, 0); },
                                                       [&] { iterate(untyped::Term::Kind::write); },
                                                       [&] { untyped::singleton_to_write(world, health); },
                                                       [&] {
                                                           Health value;
                                                           untyped::set_singleton(world, health, &value);
                                                       }};

    const std::function<void()>* body = nullptr;
    for (const char* group : {"nothing", "read", "write"}) schedule.add_group(group).standalone();
    schedule.add("blind", [&] { (*body)(); }).in("nothing");
    schedule.add("reader", [&](Lookup<const Stunned>, const Health&) { (*body)(); }).in("read");
    schedule.add("writer", [&](Lookup<Stunned>, Health&) { (*body)(); }).in("write");
    for (const std::function<void()>& read : reads) {
        body = &read;
        EXPECT_CHECK(schedule.run("nothing"), "'blind' reads", "without declaring");
        EXPECT_NO_THROW(schedule.run("read"));
    }
    for (const std::function<void()>& write : writes) {
        body = &write;
        EXPECT_CHECK(schedule.run("read"), "'reader' writes", "without declaring");
        EXPECT_NO_THROW(schedule.run("write"));
    }
    const std::function<void()> structural = [&] { untyped::remove(world, dazed, type); };
    body = &structural;
    EXPECT_CHECK(schedule.run("write"), "'writer' cannot remove parts::Stunned");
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
