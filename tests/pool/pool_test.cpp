#include <shoal/pool.hpp>

#include <random>

#include "ecs/model_kinds.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

/// Changes, adds or removes one component.
void rough_up(World& world, Entity entity, std::mt19937& random) {
    const auto number = static_cast<int>(random() % 1000);
    for_each_kind([&, chosen = static_cast<int>(random() % kind_count)]<class T>(int index) {
        if (index != chosen) return;
        number % 3 == 0 ? void(world.remove<T>(entity)) : world.add(entity, make<T>(number));
    });
    if (world.has<Stunned>(entity)) world.set_enabled<Stunned>(entity, number % 2 == 0);
}

/// The records of an entity and its child, with references to those two made comparable.
std::vector<Record> shape_of(const World& world, Entity root) {
    std::vector<Entity> members = children_of(world, root);
    members.insert(members.begin(), root);
    std::vector<Record> shape;
    for (const Entity member : members) {
        Record record = record_of(world, member);
        for (Entity* reference : {&record.target, &record.parent}) {
            const auto found = std::ranges::find(members, *reference);
            if (found != members.end()) *reference = {static_cast<std::uint32_t>(found - members.begin()), UINT32_MAX};
        }
        record.children.assign(record.children.size(), {});
        shape.push_back(record);
    }
    return shape;
}

TEST(Pool, GivingBackAListIsGivingBackEachInTurn) {
    const auto hash_after = [](FunctionRef<std::size_t(World&, std::span<const Entity>)> give_all_back) {
        World world;
        const Entity prefabs[] = {world.spawn(Prefab{}, Pool{}, Health{1}), world.spawn(Prefab{}, Health{2})};
        std::vector<Entity> list = {Entity{}, {1'000'000, 1}};
        for (int i = 0; i < 100; ++i) list.push_back(lend(world, prefabs[i % 3 / 2]));
        world.destroy(list[2]);
        list.push_back(list[3]);
        std::ranges::shuffle(list, std::mt19937(1));
        EXPECT_EQ(give_all_back(world, list), 99U);
        for (int i = 0; i < 100; ++i) lend(world, prefabs[0]);
        return world.state_hash();
    };
    const auto singly = [](World& world, std::span<const Entity> list) -> std::size_t {
        return std::ranges::count_if(list, [&](Entity entity) { return give_back(world, entity); });
    };
    EXPECT_EQ(hash_after([](World& world, std::span<const Entity> list) { return give_back(world, list); }),
              hash_after(singly));
}

TEST(Pool, ALentEntityIsLikeANewInstanceWhateverBefellItOrItsPrefab) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        World world;
        const Entity prefab = world.spawn(Prefab{}, Pool{}, Health{1}, make<Name>(39), make<Trail>(4));
        if (seed % 2 == 1) {
            ASSERT_TRUE(world.set_parent(world.spawn(Prefab{}, Tracked{2}, Target{prefab}), prefab));
        }
        std::set<Entity> ever;
        std::vector<Entity> lent;
        for (int step = 0; step < 300; ++step) {
            if (random() % 60 == 0) rough_up(world, prefab, random);
            const Entity instance = lent.emplace_back(lend(world, prefab));
            const Entity fresh = world.instantiate(prefab);
            ASSERT_EQ(shape_of(world, instance), shape_of(world, fresh));
            ASSERT_TRUE(ever.insert(instance).second);
            world.destroy(fresh);

            if (world.has<Health>(instance)) world.get<Health>(instance).points = step;
            if (random() % 2 == 0) rough_up(world, instance, random);
            if (random() % 20 == 0) {
                ASSERT_TRUE(world.set_parent(world.spawn(), instance));
            }
            while (lent.size() > random() % 8) {
                std::swap(lent[random() % lent.size()], lent.back());
                ASSERT_TRUE(give_back(world, lent.back()));
                lent.pop_back();
            }
            ASSERT_EQ(pool_counts(world, prefab).lent, lent.size());
        }
        EXPECT_GT(pool_counts(world, prefab).reused, 150U);
    }
    EXPECT_EQ(Tracked::alive, 0);
}

TEST(Pool, AReusedInstanceHasThePairsOfItsPrefabAndNoneOfItsLastLife) {
    World world;
    const Entity idol = world.spawn();
    const Entity prefab = world.spawn(Prefab{}, Pool{}, Health{1}, Burning{3});
    world.relate(prefab, Holds{2}, world.spawn(Prefab{}, Name{"sword"}));
    world.relate<Likes>(prefab, idol);
    for (int life = 0; life < 3; ++life) {
        const Entity hero = lend(world, prefab);
        const Entity sword = world.targets<Holds>(hero).first();
        EXPECT_EQ(world.query<With<Name>>().entities(), std::vector{sword});
        EXPECT_EQ(world.related<Holds>(hero, sword)->count++, 2);
        EXPECT_EQ(world.get<Burning>(hero).heat++, 3);
        EXPECT_EQ(listed(world.sources<Likes>(idol)), (std::vector{prefab, hero}));
        EXPECT_FALSE(world.has<Allied>(hero) || world.has<Marked>(hero));
        world.relate(idol, Allied{}, hero);
        world.add<Marked>(hero);
        give_back(world, hero);
        EXPECT_FALSE(world.alive(sword) || world.has<Allied>(idol));
    }
    EXPECT_EQ(pool_counts(world, prefab).reused, 2U);
    world.destroy(prefab);
    tend_pools(world);
    EXPECT_EQ(world.entity_count(), 1U);
}

TEST(Pool, AReturnedEntityIsDeadAndCannotBeReturnedAgain) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{}, Health{1});
    const Entity first = lend(world, prefab);
    EXPECT_TRUE(give_back(world, first));
    EXPECT_FALSE(world.alive(first));
    EXPECT_EQ(world.try_get<Health>(first), nullptr);
    EXPECT_TRUE((world.query<Health, Including<Disabled, Destroyed>>().empty()));
    EXPECT_FALSE(give_back(world, first));

    const Entity second = lend(world, prefab);
    EXPECT_FALSE(give_back(world, first));
    EXPECT_NE(lend(world, prefab), second);
    EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{.made = 2, .lent = 2, .peak = 2, .reused = 1}));
}

TEST(Pool, RefusesOrTakesBackTheOldestAtItsCapacity) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{2, WhenEmpty::refuse}, Health{});
    const Entity oldest = lend(world, prefab);
    const Entity middle = lend(world, prefab);
    EXPECT_FALSE(lend(world, prefab));

    world.get<Pool>(prefab).when_empty = WhenEmpty::reclaim_oldest;
    const Entity newest = lend(world, prefab);
    EXPECT_FALSE(give_back(world, oldest));
    EXPECT_TRUE(world.alive(middle) && world.alive(newest));
    EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{.made = 2, .lent = 2, .peak = 2, .reused = 1}));

    world.get<Pool>(prefab).capacity = 1;
    const Entity only = lend(world, prefab);
    EXPECT_EQ(entities_of(world.query<With<Health>>()), std::vector{only});
}

TEST(Pool, ALoanThatIsDestroyedFreesItsPlace) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{1, WhenEmpty::refuse});
    world.destroy(lend(world, prefab));
    EXPECT_TRUE(world.alive(lend(world, prefab)));
    EXPECT_EQ(pool_counts(world, prefab).lent, 1U);
    EXPECT_EQ(world.entity_count(), 2U);
}

TEST(Pool, FillsOverSeveralTicksAndEmptiesWhenItsPrefabEnds) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{.capacity = 5, .fill_per_tick = 2}, Tracked{});
    for (const std::uint64_t made : {2, 4, 5, 5}) {
        tend_pools(world);
        EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{.made = made}));
    }
    const Entity survivor = lend(world, prefab);
    world.destroy(prefab);
    tend_pools(world);
    EXPECT_EQ(world.entity_count(), 1U);
    EXPECT_TRUE(give_back(world, survivor));
    EXPECT_EQ(world.entity_count(), 0U);
    EXPECT_EQ(Tracked::alive, 0);
}

TEST(Pool, HooksHearALoanAsAnInstanceAndAReturnAsADestroy) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{}, Health{1});
    std::string log;
    world.on_add<Health>([&](Entity) { log += '+'; });
    world.on_remove<Health>([&](Entity) { log += '-'; });
    for (int i = 0; i < 2; ++i) give_back(world, lend(world, prefab));
    EXPECT_EQ(log, "+-+-");
}

TEST(Pool, AWarmOneAllocatesNothing) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{100, WhenEmpty::reclaim_oldest}, make<Name>(39), make<Trail>(4));
    for (int i = 0; i < 300; ++i) lend(world, prefab);
    const std::size_t before = support::allocation_count();
    for (int i = 0; i < 300; ++i) lend(world, prefab);
    EXPECT_EQ(support::allocation_count(), before);
}

/// With a scan anywhere, this is 10¹⁰ steps and never ends in time.
TEST(Pool, AFullPoolOf100000TurnsOver) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{100'000, WhenEmpty::reclaim_oldest}, Health{});
    for (int i = 0; i < 200'000; ++i) lend(world, prefab);
    EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{100'000, 100'000, 100'000, 100'000}));
}

TEST(Pool, FillingIsHeardByNoHook) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{.capacity = 4, .fill_per_tick = 4}, Health{});
    int calls = 0;
    world.on_add<Health>([&](Entity) { ++calls; });
    world.on_remove<Health>([&](Entity) { ++calls; });
    tend_pools(world);
    EXPECT_EQ(calls, 0);
    lend(world, prefab);
    EXPECT_EQ(calls, 1);
}

TEST(Pool, AnIdleHookChangesNoResult) {
    const auto run = [](bool hooked) {
        World world;
        if (hooked) world.on_add<Health>([](Entity) {});
        std::mt19937 random(1);
        const Entity prefab = world.spawn(Prefab{}, Pool{5, WhenEmpty::reclaim_oldest}, Health{});
        for (int step = 0; step < 200; ++step) rough_up(world, step % 20 == 0 ? prefab : lend(world, prefab), random);
        return world.state_hash();
    };
    EXPECT_EQ(run(true), run(false));
}

TEST(Pool, LoansInsideAGroupGoBackToTheirOwnPools) {
    World world;
    const Entity ship = world.spawn(Prefab{}, Pool{}, Health{});
    const Entity flame = world.spawn(Prefab{}, Pool{}, Hungry{});
    for (int i = 0; i < 10; ++i) {
        const Entity root = i % 2 == 0 ? lend(world, ship) : world.spawn();
        ASSERT_TRUE(world.set_parent(lend(world, flame), root));
        give_back(world, root);
    }
    EXPECT_EQ(pool_counts(world, ship), (PoolCounts{.made = 1, .peak = 1, .reused = 4}));
    EXPECT_EQ(pool_counts(world, flame), (PoolCounts{.made = 1, .peak = 1, .reused = 9}));

    const Entity a = lend(world, ship);
    const Entity b = lend(world, flame);
    world.add(a, Linked{{b}});
    world.add(b, Linked{{a}});
    give_back(world, a);
    EXPECT_FALSE(world.alive(a) || world.alive(b));
    EXPECT_EQ(pool_counts(world, ship).lent + pool_counts(world, flame).lent, 0U);
}

TEST(Pool, DestroyedLoansDoNotPileUp) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Pool{});
    for (int i = 0; i < 100; ++i) world.destroy(lend(world, prefab));
    EXPECT_EQ(world.entity_count(), 2U);
}

TEST(Pool, ARecordedLoanCanBeGivenBackAtOnce) {
    World world;
    Commands commands(world);
    const Entity prefab = world.spawn(Prefab{}, Pool{});
    give_back(commands, lend(commands, prefab));
    lend(commands, prefab);
    commands.apply();
    EXPECT_EQ(pool_counts(world, prefab), (PoolCounts{.made = 1, .lent = 1, .peak = 1, .reused = 1}));
}

}  // namespace
