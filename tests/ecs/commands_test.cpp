#include <thread>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

std::vector<int> healths_of(World& world) {
    std::vector<int> points;
    world.query<const Health>().each([&](const Health& health) { points.push_back(health.points); });
    return points;
}

/// Entities that die and breed, recorded by two systems at once and from loops inside loops.
std::pair<std::vector<Entity>, std::uint64_t> breed(int threads) {
    JobSystem jobs({.threads = threads});
    World world(jobs);
    const Entity prefab = world.spawn(Prefab{}, Health{3}, Name{"a name that is too long to lie inside a string"});
    world.spawn_many<Health, Position>(
        6000, [](std::size_t i, Health& health, Position&) { health.points = static_cast<int>(i % 11); });

    Schedule schedule(world);
    schedule.add("age", [](Query<Health> all) { all.par_each([](Health& health) { --health.points; }, 1); });
    schedule.add("die", [](Query<const Health> all, Commands& commands) {
        all.par_each(
            [&](Entity entity, const Health& health) { health.points < 0 ? commands.destroy(entity) : void(); }, 1);
    });
    schedule.add("breed", [prefab](Query<const Health> all, Commands& commands, JobSystem& system) {
        all.par_each(
            [&](Entity entity, const Health& health) {
                if (health.points != 1) return;
                const Entity child = commands.spawn(Health{static_cast<int>(entity.index % 9)}, Target{entity});
                if (entity.index % 50 != 0) return;
                system.parallel_for(4, 1, [&](std::size_t begin, std::size_t end) {
                    for (; begin < end; ++begin) commands.set_parent(commands.instantiate(prefab), child);
                });
            },
            1);
    });
    for (int tick = 0; tick < 20; ++tick) schedule.run();
    return {entities_of(world.query<With<Health>>()), world.state_hash()};
}

TEST(Commands, ParallelSpawnsAndDestroysGiveTheSameIdsAndHashOnAnyThreadCount) {
    const auto serial = breed(1);
    EXPECT_GT(serial.first.size(), 500U);
    EXPECT_TRUE(std::ranges::any_of(serial.first, [](Entity entity) { return entity.generation > 2; }));
    for (const int threads : {2, 8, 2, 8}) EXPECT_TRUE(breed(threads) == serial) << threads << " threads";
}

TEST(Commands, JobsRecordInTheOrderInWhichTheyWereScheduled) {
    JobSystem jobs({.threads = 4});
    World world(jobs);
    Commands commands(world);
    commands.spawn(Health{0});
    const JobHandle slow = jobs.schedule([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        commands.spawn(Health{1});
    });
    commands.spawn(Health{2});
    jobs.wait(jobs.schedule([&] { commands.spawn(Health{3}); }));
    commands.spawn(Health{4});
    jobs.wait(slow);
    commands.apply();
    EXPECT_EQ(healths_of(world), (std::vector{0, 1, 2, 3, 4}));
}

TEST(Commands, APlaceholderWorksAsATargetAndInFields) {
    World world;
    Commands commands(world);
    const Entity leader = commands.spawn(Health{1});
    const Entity follower = commands.spawn(Target{leader}, Linked{{leader}});
    commands.add(leader, Target{follower});
    Entity real;
    commands.call(leader, [&](World&, Entity entity) { real = entity; });
    EXPECT_EQ(world.entity_count(), 0U);
    EXPECT_FALSE(world.alive(leader));

    EXPECT_EQ(commands.apply().count, 0U);
    const Entity other = world.get<Target>(real).entity;
    EXPECT_EQ(world.get<Target>(other).entity, real);
    EXPECT_EQ(world.get<Linked>(other).members.front(), real);
}

TEST(Commands, APlaceholderIsRefusedAnywhereElse) {
    World world;
    Commands commands(world);
    Commands other(world);
    const Entity placeholder = commands.spawn(Health{1});
    EXPECT_CHECK(world.add(placeholder, Hungry{}), "is a placeholder");
    other.destroy(placeholder);
    EXPECT_CHECK(other.apply(), "placeholder from other Commands");

    commands.apply();
    commands.spawn(Health{2});
    commands.destroy(placeholder);
    EXPECT_CHECK(commands.apply(), "before they were last applied");
    EXPECT_EQ(healths_of(world), (std::vector{1, 2}));
}

TEST(Commands, ADeadTargetIsSkippedAndTheReportNamesTheSystem) {
    World world;
    const Entity victim = world.spawn(Health{1});
    Schedule schedule(world);
    schedule.add("kill", [=](Commands& commands) { commands.destroy(victim); });
    schedule.add("feed", [=](Commands& commands) {
        commands.add(victim, Hungry{});
        commands.destroy(victim);
        commands.spawn(Health{2});
    });
    schedule.run();

    const std::vector<SystemReport> reports = schedule.report();
    EXPECT_EQ(reports[0].skipped_commands.count, 0U);
    EXPECT_EQ(reports[1].name, "feed");
    EXPECT_EQ(reports[1].skipped_commands.count, 1U);
    EXPECT_TRUE(support::mentions(reports[1].skipped_commands.first, {"add", "Hungry", "0:1 is dead"}));
    EXPECT_EQ(healths_of(world), std::vector{2});
}

TEST(Commands, AreAppliedWhereTheSystemIsPlaced) {
    World world;
    Schedule schedule(world);
    std::vector<std::vector<int>> seen;
    const auto look = [&](World& whole) { seen.push_back(healths_of(whole)); };
    const auto spawner = [](int points) { return [=](Commands& commands) { commands.spawn(Health{points}); }; };
    schedule.add_group("early");
    schedule.add("at the next start", spawner(1)).in("early").apply_at_start_of("early");
    schedule.add("at its own end", spawner(2)).in("early");
    schedule.add("at the outer end", spawner(3)).in("early").apply_at_end_of(groups::simulation);
    schedule.add("look inside", look).in("early");
    schedule.add("look after", look);
    schedule.add("look last", look).last();
    schedule.add("from the last", spawner(4)).last();

    schedule.run();
    EXPECT_EQ(seen, (std::vector<std::vector<int>>{{}, {2}, {2, 3}}));
    schedule.run();
    EXPECT_EQ(seen[3], (std::vector{2, 3, 4, 1}));
}

TEST(Commands, AWrongPlaceToApplyThemIsNamed) {
    World world;
    Schedule schedule(world);
    EXPECT_CHECK(schedule.add("plain", [] {}).apply_at_end_of("simulation"), "'plain' has no commands");
    Placement recorder = schedule.add("recorder", [](Commands&) {});
    recorder.apply_at_end_of("simulaton");
    EXPECT_ERROR(schedule.validate(), "recorder", "simulaton", "simulation");
    recorder.apply_at_end_of("plain");
    EXPECT_ERROR(schedule.validate(), "no group");
}

TEST(Commands, ThoseOfASystemThatThrowsAreDropped) {
    World world;
    Schedule schedule(world);
    schedule.add("flaky", [runs = 0](Commands& commands) mutable {
        commands.spawn(Health{++runs}, Tracked{});
        if (runs == 1) throw std::runtime_error("the first run fails");
    });
    EXPECT_THROW(schedule.run(), std::runtime_error);
    schedule.run();
    EXPECT_EQ(healths_of(world), std::vector{2});
    EXPECT_EQ(Tracked::alive, 1);
}

TEST(Commands, ValuesEndExactlyOnceHoweverTheBufferDoes) {
    struct alignas(64) Wide {
        char bytes[9000];
    };
    World world;
    {
        Commands commands(world);
        const Entity entity = commands.spawn(Tracked{1}, Wide{}, std::make_unique<int>(7));
        commands.add(entity, Tracked{2});
        commands.add(Entity{}, Tracked{3});
        EXPECT_EQ(commands.apply().count, 1U);
        EXPECT_EQ(Tracked::alive, 1);
        commands.spawn(Tracked{4});
        commands.clear();
        EXPECT_TRUE(commands.empty());
        commands.call([kept = Tracked{5}](World&) {});
    }
    EXPECT_EQ(Tracked::alive, 1);
    EXPECT_EQ(world.query<With<Wide>>().count(), 1U);
}

TEST(Commands, CannotBeAppliedInALoopOrRecordedWhileApplied) {
    World world;
    world.spawn(Health{});
    Commands commands(world);
    commands.call([&](World&) { commands.spawn(); });
    EXPECT_CHECK(world.query<Health>().each([&](Health&) { commands.apply(); }), "cannot apply commands while");
    EXPECT_CHECK(commands.apply(), "being applied");
    EXPECT_TRUE(commands.empty());
}

TEST(Commands, RecordingFromTooDeepIsRefused) {
    JobSystem jobs({.threads = 2});
    World world(jobs);
    Commands commands(world);
    const std::function<void(int)> nest = [&](int depth) {
        if (depth == 0) return void(commands.spawn());
        jobs.wait(jobs.schedule([&] { nest(depth - 1); }));
    };
    nest(7);
    EXPECT_CHECK(nest(8), "nested more than 7 deep");
    commands.apply();
    EXPECT_EQ(world.entity_count(), 1U);
}

TEST(Commands, AThrowSparesThoseOfEarlierRunsThatStillWait) {
    World world;
    Schedule schedule(world);
    const auto flaky = [runs = 0](Commands& commands) mutable {
        commands.spawn(Health{++runs});
        if (runs == 2) throw std::runtime_error("the second run fails");
    };
    schedule.add("flaky", flaky).apply_at_start_of(groups::presentation);
    schedule.run();
    EXPECT_THROW(schedule.run(), std::runtime_error);
    schedule.run();
    schedule.run(groups::presentation);
    EXPECT_EQ(healths_of(world), (std::vector{1, 3}));
}

TEST(Commands, ACallThatReturnsAnEntityGivesAPlaceholder) {
    World world;
    Commands commands(world);
    const Entity made = commands.call([](World& whole) { return whole.spawn(Health{1}); });
    commands.set(commands.call(made, [](World& whole, Entity real) { return whole.instantiate(real); }), Health{2});
    commands.add(commands.call(Entity{}, [](World& whole, Entity) { return whole.spawn(); }), Health{3});
    EXPECT_EQ(commands.apply().count, 2U);
    EXPECT_EQ(healths_of(world), (std::vector{1, 2}));
}

TEST(Commands, APlaceholderThatIsWrittenInPlaceNeverReachesAHash) {
    World world;
    Commands commands(world);
    world.get<Target>(world.spawn(Target{})).entity = commands.spawn();
    commands.apply();
    EXPECT_CHECK(world.state_hash(), "Target", "holds a placeholder", "set()");
}

TEST(Commands, EverydayNumbersAreNotTakenForAPlaceholder) {
    struct Pair {
        float minus_zero;
        std::uint32_t number;
    };
    for (std::uint32_t number = 0; number <= 8192; number += 1024) {
        World world;
        Commands commands(world);
        commands.spawn(Pair{-0.0F, number});
        commands.apply();
        EXPECT_EQ(world.entity_count(), 1U);
    }
}

}  // namespace
