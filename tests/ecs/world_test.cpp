#include <set>

#include <mutex>
#include <shoal/ecs/snapshot.hpp>
#include <thread>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

TEST(World, AStaleHandleNeverReachesTheEntityThatReusedItsIndex) {
    World world;
    const Entity old = world.spawn(Health{1});
    EXPECT_TRUE(world.destroy(old));
    EXPECT_FALSE(world.alive({old.index, old.generation + 1}));
    const Entity fresh = world.spawn(Health{2});
    ASSERT_EQ(fresh.index, old.index);

    for (const Entity dead : {old, Entity{}, Entity{99, 1}}) {
        EXPECT_FALSE(world.alive(dead));
        EXPECT_FALSE(world.has<Health>(dead));
        EXPECT_EQ(world.try_get<Health>(dead), nullptr);
        EXPECT_FALSE(world.destroy(dead));
        EXPECT_FALSE(world.remove<Health>(dead));
    }
    EXPECT_CHECK(world.get<Health>(old), "parts::Health", "0:1 is dead");
    EXPECT_CHECK(world.add<Hungry>(old), "parts::Hungry", "0:1 is dead");
    EXPECT_CHECK(world.instantiate(Entity{}), "default handle");
    EXPECT_CHECK(world.get<Name>(fresh), "parts::Name", "0:2 has none");
    EXPECT_EQ(world.get<Health>(fresh).points, 2);
}

TEST(World, AValueMayBeTakenFromTheEntityThatMoves) {
    World world;
    const Entity entity = world.spawn(Name{std::string(50, 'a')});
    const Entity other = world.spawn(world.get<Name>(entity));
    world.add(entity, world.get<Name>(entity));
    world.add(entity, world.get<Name>(entity).text);
    EXPECT_EQ(world.get<std::string>(entity), std::string(50, 'a'));
    EXPECT_EQ(world.get<Name>(other).text, std::string(50, 'a'));
}

TEST(World, HoldsComponentsThatCannotBeCopied) {
    World world;
    const Entity entity = world.spawn(std::make_unique<int>(7));
    world.add<Hungry>(entity);
    EXPECT_EQ(*world.get<std::unique_ptr<int>>(entity), 7);
    EXPECT_CHECK(world.instantiate(entity), "unique_ptr", "cannot be copied");
    EXPECT_EQ(world.entity_count(), 1U);
}

TEST(World, ACopyThatThrowsLeavesOnlyWholeEntities) {
    {
        World world;
        const Entity prefab = world.spawn(Prefab{}, Name{std::string(50, 'a')}, Tracked(1));
        Tracked::copies_left = 1000;
        EXPECT_THROW(world.instantiate(prefab, 5000), std::bad_alloc);
        EXPECT_EQ(Tracked::alive, world.entity_count());
        EXPECT_EQ(world.query<Tracked>().count() + 1, world.entity_count());
    }
    EXPECT_EQ(Tracked::alive, 0);
}

TEST(World, RefusesWhatCannotFit) {
    World world;
    using A = std::array<char, 9000>;
    using B = std::array<short, 4500>;
    const Entity entity = world.spawn(A{'a'});
    EXPECT_CHECK(world.add<B>(entity), "16384", "(9000)", "std::vector");
    EXPECT_EQ(world.get<A>(entity)[0], 'a');
    EXPECT_CHECK(world.instantiate(entity, SIZE_MAX), "at most");
}

TEST(World, SingletonsKeepTheirAddress) {
    World world;
    EXPECT_EQ(world.try_singleton<Health>(), nullptr);
    EXPECT_CHECK(world.singleton<Health>(), "singleton parts::Health", "set_singleton");
    const Health* address = &world.set_singleton(Health{1});
    world.set_singleton(Name{"a"});
    world.set_singleton(Tracked(3));
    world.set_singleton(Health{2});
    EXPECT_EQ(&world.singleton<const Health>(), address);
    EXPECT_EQ(address->points, 2);
    EXPECT_TRUE(world.query<Health>().empty());
    EXPECT_TRUE(world.remove_singleton<Tracked>());
    EXPECT_FALSE(world.remove_singleton<Tracked>());
    EXPECT_EQ(Tracked::alive, 0);
    EXPECT_EQ(world.set_singleton(Tracked(4)).value, 4);
}

TEST(World, WorldsOnDifferentThreadsShareNothing) {
    std::array<std::uint64_t, 4> hashes{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(hashes.size());
        for (std::uint64_t& hash : hashes) {
            threads.emplace_back([&] {
                World world;
                world.instantiate(world.spawn(Prefab{}, Position{}, Name{"fish"}), 5000);
                world.query<Position>().par_each(
                    [](Entity entity, Position& p) { p.x = static_cast<float>(entity.index); });
                hash = world.state_hash();
            });
        }
    }
    for (const std::uint64_t hash : hashes) EXPECT_EQ(hash, hashes[0]);
}

TEST(StateHash, IgnoresTheOrderInWhichTypesWereMet) {
    World a;
    World b;
    a.spawn(Position{1, 2, 3}, Name{"x"});
    b.add(b.spawn(Name{"x"}), Position{1, 2, 3});
    a.set_singleton(Health{1});
    a.set_singleton(Name{"y"});
    b.set_singleton(Name{"y"});
    b.set_singleton(Health{1});
    b.set_singleton(Asleep{});
    EXPECT_EQ(a.state_hash(), b.state_hash());
}

TEST(StateHash, SeesEveryKindOfChange) {
    World world;
    const Entity first = world.spawn(Position{}, Name{"a"});
    world.instantiate(first, 2000);
    std::set<std::uint64_t> seen{world.state_hash()};
    const auto is_new = [&] { return seen.insert(world.state_hash()).second; };

    world.get<Position>({2000, 1}).z = 1e-30F;
    EXPECT_TRUE(is_new());
    world.get<Name>(first).text = "b";
    EXPECT_TRUE(is_new());
    world.add<Hungry>(first);
    EXPECT_TRUE(is_new());
    world.remove<Hungry>(first);
    EXPECT_TRUE(is_new()) << "the order changed";
    world.destroy(world.spawn());
    EXPECT_TRUE(is_new()) << "the next id changed";
    world.set_singleton(Health{1});
    EXPECT_TRUE(is_new());
    world.singleton<Health>().points = 2;
    EXPECT_TRUE(is_new());
}

TEST(WorldCache, IsMadeOnceOutlastsARestoreAndIsNoState) {
    struct Counter {
        explicit Counter(const World& world) : at_start(world.entity_count()) {}
        std::size_t at_start;
        std::mutex keeps_it_from_moving;
    };
    World world;
    Snapshot empty;
    ASSERT_TRUE(empty.capture(world));
    world.spawn();
    const std::uint64_t hash = world.state_hash();
    EXPECT_EQ(std::as_const(world).cache<Counter>().at_start, 1);
    EXPECT_EQ(world.state_hash(), hash);
    empty.restore(world);
    EXPECT_EQ(world.cache<Counter>().at_start, 1);
    world.drop_caches();
    EXPECT_EQ(world.cache<Counter>().at_start, 0);
}

}  // namespace
