#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

TEST(Hook, SeesEachValueComeAndGoWhateverTheCause) {
    World world;
    std::string log;
    const HookId added =
        world.on_add<Health>([&](Entity, Health& health) { log += "+" + std::to_string(health.points); });
    world.on_remove<Health>([&](Entity entity) { log += "-" + std::to_string(world.get<Health>(entity).points); });

    const Entity entity = world.spawn(Health{1});
    world.add(entity, Hungry{});
    world.add(entity, Health{2});
    world.destroy(world.instantiate(entity));
    world.remove<Health>(entity);
    world.spawn_many<Health>(2, [](std::size_t i, Health& health) { health.points = 3 + static_cast<int>(i); });
    world.destroy(world.query<Health>());
    EXPECT_EQ(log, "+1-1+2+2-2-2+3+4-3-4");

    EXPECT_TRUE(world.remove_hook(added));
    EXPECT_FALSE(world.remove_hook(added));
    log.clear();
    world.destroy(world.spawn(Health{5}));
    EXPECT_EQ(log, "-5");
}

TEST(Hook, IsHeardOnARouteThatWasTakenBeforeItWasAdded) {
    World world;
    const Entity entity = world.spawn(Health{});
    world.add(entity, Hungry{});
    world.remove<Hungry>(entity);
    int calls = 0;
    world.on_add<Hungry>([&](Entity) { calls += 1; });
    world.on_remove<Hungry>([&](Entity) { calls += 10; });
    world.add(entity, Hungry{});
    world.remove<Hungry>(entity);
    EXPECT_EQ(calls, 11);
}

TEST(Hook, ChangesTheWorldThroughCommandsBeforeTheCallReturns) {
    World world;
    world.on_add<Health>([](Entity, const Health& health, Commands& commands) {
        if (health.points > 0) commands.spawn(Health{health.points - 1});
    });
    world.spawn(Health{50'000});
    EXPECT_EQ(world.entity_count(), 50'001U);

    world.on_add<Hungry>([&](Entity entity) { world.destroy(entity); });
    EXPECT_CHECK(world.spawn(Hungry{}), "a hook runs", "Commands");
}

TEST(Hook, TwoThatUndoEachOtherAreStopped) {
    World world;
    world.on_add<Hungry>([](Entity entity, Commands& commands) { commands.remove<Hungry>(entity); });
    world.on_remove<Hungry>([](Entity entity, Commands& commands) { commands.add<Hungry>(entity); });
    EXPECT_CHECK(world.spawn(Hungry{}), "set each other off");
    EXPECT_TRUE(world.alive(world.spawn(Health{})));
}

TEST(Hook, OfACleanupComponentWaitsForItsRemoval) {
    World world;
    std::string log;
    world.on_add<Destroyed>([&](Entity) { log += "destroyed "; });
    world.on_remove<Handle>([&](Entity) { log += "released"; });
    const Entity entity = world.spawn(Handle{});
    world.destroy(entity);
    EXPECT_EQ(log, "destroyed ");
    world.remove<Handle>(entity);
    EXPECT_EQ(log, "destroyed released");
}

TEST(Hook, SeesAWholeGroupBeforeAnyOfItEnds) {
    World world;
    const Entity parent = world.spawn(Health{1});
    ASSERT_TRUE(world.set_parent(world.spawn(Hungry{}), parent));
    int seen = 0;
    const auto look_up = [&](Entity child) { seen += world.get<Health>(world.get<Parent>(child).entity).points; };
    world.on_add<Hungry>(look_up);
    world.on_remove<Hungry>(look_up);
    world.destroy(world.instantiate(parent));
    EXPECT_EQ(seen, 2);
}

TEST(Hook, TheCommandsOfAChangeThatThrowsAreDropped) {
    World world;
    int known = 0;
    world.on_add<Health>([&](Entity, const Health& health, Commands& commands) {
        ++known;
        commands.spawn(Hungry{});
        if (health.points < 0) throw std::runtime_error("refused");
    });
    EXPECT_THROW(world.spawn(Health{-1}), std::runtime_error);
    const auto fail_late = [](std::size_t index, Entity, Health&) {
        if (index == 4000) throw std::runtime_error("refused");
    };
    EXPECT_THROW(world.spawn_many<Health>(5000, fail_late), std::runtime_error);
    EXPECT_EQ(world.query<Health>().count(), known);

    world.spawn(Health{1});
    EXPECT_EQ(world.query<Hungry>().count(), 1U);
}

}  // namespace
