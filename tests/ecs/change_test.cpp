#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

class Changes : public testing::Test {
protected:
    Changes() {
        world.instantiate(world.spawn(Prefab{}, Position{}, Health{}, Stunned{}), all);
        schedule.add("watch", [this](Query<Health, Changed<Position, Health, Stunned>> changed) {
            seen_ = 0;
            changed.each([&](Health&) { ++seen_; });
        });
    }

    std::size_t seen_after(FunctionRef<void()> action) {
        action();
        schedule.run();
        return seen_;
    }

    World world;
    Schedule schedule{world};
    std::vector<Entity> all = std::vector<Entity>(10'000);

private:
    std::size_t seen_ = 0;
};

TEST_F(Changes, ASystemSeesEverythingFirstAndNeverItsOwnWrites) {
    EXPECT_EQ(seen_after([] {}), all.size());
    EXPECT_EQ(seen_after([] {}), 0U);
}

TEST_F(Changes, AWriteMarksOneChunkAndAReadNone) {
    schedule.run();
    const std::size_t chunk = seen_after([&] { world.get<Position>(all[0]).x = 1; });
    EXPECT_GT(chunk, 0U);
    EXPECT_LT(chunk, all.size() / 10);
    EXPECT_EQ(seen_after([&] { world.lookup<Health>()[all[0]].points = 1; }), chunk);
    EXPECT_EQ(seen_after([&] { world.add(all[0], Position{}); }), chunk);
    EXPECT_EQ(seen_after([&] { world.set_enabled<Stunned>(all[0], false); }), chunk);
    EXPECT_EQ(seen_after([&] { world.query<Position>().each([](Position&) {}); }), all.size());

    const auto only_read = [&] {
        world.get<const Position>(all[0]);
        world.query<const Position>().each([](const Position&) {});
        world.state_hash();
    };
    EXPECT_EQ(seen_after(only_read), 0U);
}

TEST_F(Changes, AreKeptForASystemThatDoesNotRun) {
    schedule.run();
    schedule.set_enabled("watch", false);
    world.get<Position>(all[0]).x = 1;
    schedule.run();
    EXPECT_GT(seen_after([&] { schedule.set_enabled("watch", true); }), 0U);
}

TEST_F(Changes, AreForTheNamedComponentAlone) {
    const Checkpoint moment = world.checkpoint();
    world.get<Health>(all[0]).points = 1;
    EXPECT_TRUE(world.query<Changed<Position>>().since(moment).empty());
    EXPECT_FALSE(world.query<Changed<Health>>().since(moment).empty());
}

TEST_F(Changes, ThatASwitchHidAreShownOnceItIsFlipped) {
    std::vector<Entity> hurt;
    schedule.add("mourn", [&](Query<Without<Stunned>, Changed<Position>> changed) { hurt = entities_of(changed); });
    world.get<Position>(all[0]).x = 1;
    schedule.run();
    EXPECT_TRUE(hurt.empty());
    schedule.set_enabled("watch", false);
    world.set_enabled<Stunned>(all[0], false);
    schedule.run();
    EXPECT_EQ(hurt, std::vector{all[0]});
}

TEST_F(Changes, CannotBeMadeFromInsideAParallelQueryThatWatchesThem) {
    if (!checks_enabled) GTEST_SKIP();
    const Lookup<Health> healths = world.lookup<Health>().assume_disjoint();
    EXPECT_CHECK(world.query<Changed<Health>>().par_each([&](Entity entity) { healths[entity].points = 1; }), "Health",
                 "under Changed");
}

}  // namespace
