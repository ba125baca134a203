#include "ecs/storage/shared_values.hpp"

#include <random>

#include "ecs/components.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "support/checks.hpp"

namespace churn {

template <int number>
struct Badge {
    static constexpr auto shoal_kind = shoal::ComponentKind::shared;
    int value = 0;
    bool operator==(const Badge&) const = default;
};
using Squad = Badge<0>;
using Rank = Badge<1>;
SHOAL_REFLECT(Squad, value);
SHOAL_REFLECT(Rank, value);

}  // namespace churn

namespace {

using namespace shoal;
using namespace parts;
using churn::Rank;
using churn::Squad;

class SharedValueLifetime : public testing::Test {
protected:
    std::size_t values() const { return storage.shared_values().size(); }
    std::size_t archetypes() const { return storage.archetypes().size(); }

    World world;
    detail::Storage& storage = detail::WorldInternals::structural_changes(world).storage();
};

TEST_F(SharedValueLifetime, EndsWithTheLastEntityThoughNobodyTicksTheWorld) {
    const auto query = world.query<const Squad, parts::Health>();
    const Entity keeper = world.spawn(Squad{-1}, parts::Health{});
    for (int i = 0; i < 2000; ++i) {
        const Entity entity = world.spawn(Squad{i}, Rank{i}, parts::Health{});
        world.add(entity, parts::Hungry{});
        world.add(keeper, Rank{-i});
        EXPECT_EQ(query.count(), 2U);
        world.destroy(entity);
        ASSERT_LT(values(), 20U);
        ASSERT_LT(archetypes(), 30U);
    }
    storage.collect_garbage();
    EXPECT_EQ(values(), 2U);
    EXPECT_EQ(world.get<Squad>(keeper).value, -1);
}

TEST_F(SharedValueLifetime, OfAFilterIsThatOfItsQuery) {
    for (int i = 0; i < 100; ++i) EXPECT_TRUE(world.query<>().where(Squad{i}).empty());
    EXPECT_EQ(values(), 0U);

    const auto sevens = world.query<>().where(Squad{7});
    for (int round = 0; round < 3; ++round) {
        const Entity seven = world.spawn(Squad{7});
        const Entity other = world.spawn(Squad{round});
        EXPECT_EQ(sevens.count(), 1U);
        world.destroy(seven);
        world.destroy(other);
        storage.collect_garbage();
        EXPECT_EQ(values(), 1U);
    }
}

TEST_F(SharedValueLifetime, ReachesAsFarAsASnapshotThatOutlivesItsWorld) {
    Snapshot snapshot;
    std::uint64_t hash = 0;
    {
        World first;
        first.spawn(Squad{5});
        hash = first.state_hash();
        ASSERT_TRUE(snapshot.capture(first));
    }
    world.spawn(Squad{6});
    snapshot.restore(world);
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_EQ(world.query<>().where(Squad{5}).count(), 1U);
    EXPECT_EQ(values(), 1U);
}

TEST_F(SharedValueLifetime, LeavesOnlySoManyEmptyCombinationsOfValuesThatAreInUse) {
    constexpr int side = 60;
    for (int i = 0; i < side; ++i) world.spawn(Squad{i}, Rank{i});
    const Entity wanderer = world.spawn(parts::Health{3});
    for (int i = 0; i < 2 * side * side; ++i) {
        world.add(wanderer, Squad{i / side % side});
        world.add(wanderer, Rank{i % side});
        i % 2 == 0 ? world.add(wanderer, parts::Hungry{}) : void(world.remove<parts::Hungry>(wanderer));
        ASSERT_LT(archetypes(), 1200U);
    }
    EXPECT_EQ(world.get<parts::Health>(wanderer).points, 3);
}

TEST(SharedValueCollection, ChangesNoOrderAndNoHashWheneverItHappens) {
    const auto play = [](unsigned seed, int collect_every) {
        std::mt19937 random(seed);
        World world;
        History history(world);
        std::vector<Entity> all{world.spawn()};
        Hasher trace;
        for (int step = 0; step < 400; ++step) {
            const Entity some = all[random() % all.size()];
            const int value = static_cast<int>(random() % 12);
            switch (world.alive(some) ? random() % 8 : 0) {
                case 0: all.push_back(world.spawn(Squad{value}, parts::Health{step})); break;
                case 1: world.add(some, Squad{value}); break;
                case 2: world.add(some, Rank{value}); break;
                case 3: world.remove<Squad>(some); break;
                case 4: all.push_back(world.instantiate(some)); break;
                case 5: world.add(world.query<>().where(Squad{value}), Rank{step}); break;
                case 6: world.destroy(world.query<>().where(Squad{value})); break;
                default: world.destroy(some);
            }
            if (step % 10 == 0) history.record(step).require();
            if (step % 90 == 89) history.restore(step - 25);
            if (step % collect_every == 0)
                detail::WorldInternals::structural_changes(world).storage().collect_garbage();
            world.query<const Squad>().each(
                [&](Entity entity, const Squad& squad) { trace.add(entity.index).add(squad.value); });
            trace.add(world.state_hash());
        }
        return trace.value();
    };
    for (unsigned seed = 0; seed < 8; ++seed) EXPECT_EQ(play(seed, 1), play(seed, 1000)) << seed;
}

TEST(SharedValueFilter, KeepsTheQuerysOrderWhicheverListItWalks) {
    World world;
    std::vector<Entity> all;
    for (int i = 0; i < 60; ++i) {
        all.push_back(world.spawn(Team{i < 40 ? i : 7}));
        if (i % 2 == 1) world.add<Health>(all.back());
        if (i % 3 == 1) world.add<Name>(all.back());
        if (i % 5 == 1) world.add<Hungry>(all.back());
        if (i % 7 == 0) world.destroy(all[i / 2]);
    }
    const auto expect_filtered = [&](const auto& query) {
        for (int team = 0; team < 45; ++team) {
            std::vector<Entity> expected = query.entities();
            std::erase_if(expected, [&](Entity each) { return world.get<Team>(each).number != team; });
            EXPECT_EQ(query.where(Team{team}).entities(), expected);
        }
    };
    expect_filtered(world.query<With<Health>>());
    expect_filtered(world.query<With<Health, Name, Hungry>>());
}

}  // namespace
