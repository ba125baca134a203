#include <shoal/pool.hpp>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

TEST(Lifetime, EndsInTheNearestTick) {
    for (const auto& [seconds, ticks] : {std::pair(1.0, 60), {0.1, 6}, {0.104, 6}, {0.11, 7}, {0.0, 1}, {-1.0, 1}}) {
        App app({.threads = 1});
        const Entity entity = app.add_plugin(PoolPlugin{}).world().spawn(Lifetime{seconds});
        int lived = 0;
        for (; app.world().alive(entity) && lived < 100; ++lived) app.tick();
        EXPECT_EQ(lived, ticks) << seconds;
    }
}

TEST(Spawner, TopsAPopulationUpAtItsRateAndReplacesTheDeadAtOnce) {
    App app({.threads = 1});
    World& world = app.add_plugin(PoolPlugin{}).world();
    const Entity prefab = world.spawn(Prefab{}, Population{"bees"}, Lifetime{0.1}, Pool{});
    world.spawn(Population{"wasps"});
    world.spawn(Spawner{prefab, 10, 4});
    const auto bees = world.query<With<Lifetime>>();
    for (const std::size_t count : {4, 8, 10}) {
        app.tick();
        EXPECT_EQ(bees.count(), count);
    }
    for (int tick = 0; tick < 60; ++tick) {
        app.tick();
        ASSERT_EQ(bees.count(), 10U);
    }
    EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{.made = 10, .lent = 10, .peak = 10, .reused = 100}));

    world.destroy(prefab);
    for (int tick = 0; tick < 7; ++tick) app.tick();
    EXPECT_EQ(world.entity_count(), 2U);
}

TEST(Spawner, NeedsAPopulationToCount) {
    App app({.threads = 1});
    World& world = app.add_plugin(PoolPlugin{}).world();
    world.spawn(Spawner{world.spawn(Prefab{}), 10});
    EXPECT_CHECK(app.tick(), "give that prefab a Population");
}

std::uint64_t emit(int threads) {
    App app({.threads = threads});
    World& world = app.add_plugin(PoolPlugin{}).world();
    const Entity bullet = world.spawn(Prefab{}, Pool{7000, WhenEmpty::reclaim_oldest}, Lifetime{}, Target{});
    world.instantiate(world.spawn(Prefab{}, Health{}), 3000);
    app.add_system("emit", [bullet](Query<With<Health>> emitters, Commands& commands) {
        const auto fire = [&](Entity emitter) {
            const Entity shot = lend(commands, bullet);
            commands.set(shot, Target{emitter});
            commands.set(shot, Lifetime{emitter.index % 6 / 60.0});
        };
        emitters.par_each(fire, 1);
    });
    for (int tick = 0; tick < 10; ++tick) app.tick();
    EXPECT_EQ(pool_counts(world, bullet), (PoolCounts{.made = 7000, .lent = 7000, .peak = 7000, .reused = 23'000}));
    return world.state_hash();
}

TEST(Emitters, ShareOnePoolWithTheSameResultOnAnyThreadCount) {
    const std::uint64_t serial = emit(1);
    EXPECT_EQ(emit(2), serial);
    EXPECT_EQ(emit(8), serial);
}

TEST(Lifetimes, GiveBackTheLoansInAGroupThatIsNotLentItself) {
    App app({.threads = 1});
    World& world = app.add_plugin(PoolPlugin{}).world();
    const Entity spark = world.spawn(Prefab{}, Pool{});
    for (int round = 0; round < 10; ++round) {
        const Entity parent = world.spawn(Lifetime{0.02});
        world.set_parent(lend(world, spark), parent).require();
        world.spawn(Lifetime{0.02}, Linked{{lend(world, spark)}});
        for (int tick = 0; tick < 4; ++tick) app.tick();
        EXPECT_FALSE(world.alive(parent));
    }
    EXPECT_EQ(pool_counts(world, spark).made, 2U);
    EXPECT_EQ(pool_counts(world, spark).reused, 18U);
}

}  // namespace
