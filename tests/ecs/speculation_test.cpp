#include <shoal/ecs/speculation.hpp>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Voice {
    std::unique_ptr<int> handle;
};

struct Knock {
    int number = 0;
};

TEST(Speculation, TakesBackEntitiesSingletonsAndSwitches) {
    World world;
    Schedule schedule(world);
    int hooks_called = 0;
    world.on_remove<parts::Health>([&](Entity /*entity*/) { ++hooks_called; });
    world.set_singleton(parts::Name{"before"});
    for (int i = 0; i < 3000; ++i) world.spawn(parts::Health{i}, parts::Name{std::string(30, 'a')});
    int runs = 0;
    schedule.add("churn", [&](World& /*same*/, Query<parts::Health> all, Commands& commands) {
        ++runs;
        all.each([&](Entity entity, parts::Health& health) {
            if (++health.points % 3 == 0) commands.destroy(entity);
            if (health.points % 5 == 0) commands.spawn(parts::Position{});
        });
        world.singleton<parts::Name>().text = "after";
        world.set_singleton(parts::Health{});
        schedule.set_enabled("churn", false);
    });

    const std::uint64_t hash = world.state_hash();
    Speculation speculation(world);
    for (int round = 0; round < 2; ++round) {
        speculation.run([&] {
            schedule.run();
            EXPECT_NE(world.state_hash(), hash);
        });
        EXPECT_EQ(world.state_hash(), hash);
    }
    EXPECT_EQ(std::pair(runs, hooks_called), std::pair(2, 0));
    schedule.run();
    EXPECT_EQ(hooks_called, 1000);
}

TEST(Speculation, LeavesWaitingEventsCommandsAndChangesWaiting) {
    World world;
    Schedule schedule(world);
    const Entity changed = world.spawn(parts::Health{});
    world.spawn(parts::Health{}, parts::Hungry{});
    std::vector<int> heard;
    std::size_t seen_changed = 0;
    int number = 0;
    schedule.add("listen", [&](EventReader<Knock>& knocks, Query<Changed<parts::Health>> fresh) {
        for (const Knock& knock : knocks.read()) heard.push_back(knock.number);
        seen_changed = fresh.count();
    });
    schedule
        .add("knock",
             [&](EventWriter<Knock>& knocks, Commands& commands) {
                 knocks.send({++number});
                 commands.spawn(parts::Name{std::to_string(number)});
             })
        .after("listen")
        .apply_at_start_of(groups::simulation);
    schedule.run();
    world.get<parts::Health>(changed).points = 1;

    Speculation(world).run([&] {
        for (int tick = 0; tick < 3; ++tick) schedule.run();
    });
    EXPECT_EQ(std::exchange(heard, {}), (std::vector{2, 3}));
    schedule.run();
    EXPECT_EQ(heard, std::vector{1});
    EXPECT_EQ(seen_changed, 1U);
    std::string names;
    world.query<const parts::Name>().each([&](const parts::Name& name) { names += name.text; });
    EXPECT_EQ(names, "1");
}

TEST(Speculation, LeavesTheMemoryThatValuesOwnWhereItIs) {
    struct Prices {
        std::map<int, int> of;
    };
    struct Stock {
        std::vector<int> counts;
    };
    World world;
    const int* const price = &world.set_singleton(Prices{{{1, 10}, {2, 20}, {3, 30}}}).of.at(1);
    const int* const count = world.set_singleton(Stock{{5}}).counts.data();
    const Entity shop = world.spawn(Stock{{7}});
    const int* const own_count = world.get<Stock>(shop).counts.data();
    Speculation(world).run([&] {
        world.singleton<Stock>().counts[0] = world.singleton<const Prices>().of.at(2);
        world.get<Stock>(shop).counts.resize(1000);
        world.destroy(shop);
    });
    EXPECT_EQ(price, &world.singleton<Prices>().of.at(1));
    EXPECT_EQ(count, world.singleton<Stock>().counts.data());
    EXPECT_EQ(own_count, world.get<Stock>(shop).counts.data());
    EXPECT_EQ(std::tuple(*price, *count, *own_count), std::tuple(10, 5, 7));
}

TEST(Speculation, KeepsValuesThatCannotBeCopiedAndWarnsIfTheyAreWritten) {
    const support::Warnings warnings;
    World world;
    std::vector<Entity> singers;
    for (int i = 0; i < 2000; ++i) singers.push_back(world.spawn(Voice{std::make_unique<int>(i)}));
    const auto expect_all_voices = [&] {
        for (int i = 0; i < 2000; ++i) ASSERT_EQ(*world.get<const Voice>(singers[i]).handle, i);
    };
    Speculation speculation(world);
    speculation.run([&] {
        world.destroy(singers[0]);
        world.remove<Voice>(singers[1]);
        world.add(singers[2], parts::Hungry{});
        world.spawn(Voice{std::make_unique<int>(-1)});
    });
    expect_all_voices();
    EXPECT_EQ(world.entity_count(), 2000U);
    EXPECT_EQ(support::Warnings::take(), "");

    EXPECT_THROW(speculation.run([&] {
        world.query<Voice>().each([](Voice& /*voice*/) {});
        world.destroy(singers[5]);
        throw std::runtime_error("a system has failed");
    }),
                 std::runtime_error);
    expect_all_voices();
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"Voice, which cannot be copied"}));
}

TEST(Speculation, RefusesToNestOrToSwapEventsUnderAReader) {
    World world;
    const Entity entity = world.spawn(parts::Health{1});
    Speculation speculation(world);
    const auto nest = [&] {
        world.get<parts::Health>(entity).points = 2;
        speculation.run([] {});
    };
    EXPECT_CHECK(speculation.run(nest), "inside its own run");
    EXPECT_EQ(world.get<parts::Health>(entity).points, 1);

    EventReader<Knock> reader(world);
    const Events<Knock> knocks = reader.read();
    EXPECT_CHECK(speculation.run([] {}), "are being read");
}

}  // namespace
