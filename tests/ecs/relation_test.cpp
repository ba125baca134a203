#include <shoal/ecs/untyped.hpp>

#include <random>
#include <set>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace relation_test {

using namespace shoal;
using namespace parts;
using Entities = std::vector<Entity>;

Entities spawn_entities(World& world, std::size_t count) {
    Entities made(count);
    for (Entity& entity : made) entity = world.spawn(Health{});
    return made;
}

TEST(Relations, APairHasOneValueAndKeepsItsPlaceWhenThatIsReplaced) {
    World world;
    const Entities e = spawn_entities(world, 3);
    world.relate(e[0], Owes{1}, e[2]);
    world.relate(e[0], Owes{2}, e[1]);
    world.relate(e[0], Owes{3}, e[2]);
    EXPECT_EQ(listed(world.targets<Owes>(e[0])), (Entities{e[2], e[1]}));
    EXPECT_EQ(world.related<Owes>(e[0], e[2])->coins, 3);
    EXPECT_EQ(world.related<Owes>(e[2], e[0]), nullptr);
    EXPECT_EQ(world.related<Owes>(e[0], {}), nullptr);
    EXPECT_TRUE(world.has<Owes>(e[0]) && !world.has<Owes>(e[1]));
    EXPECT_EQ(world.sources<Owes>(e[1]).first(), e[0]);
    EXPECT_FALSE(world.sources<Owes>(e[0]).first());
    EXPECT_TRUE(world.unrelate<Owes>(e[0], e[2]));
    EXPECT_FALSE(world.unrelate<Owes>(e[0], e[2]) || world.unrelate<Likes>(e[0], e[1]));
    EXPECT_CHECK(world.targets<Owes>(e[0])[1], "no related entity 1", "has 1");
}

TEST(Relations, APairEndsWithEitherEntityAndNeverLeadsToAStranger) {
    World world;
    const Entities e = spawn_entities(world, 2);
    world.add(e[1], Handle{});
    world.relate<Likes>(e[0], e[1]);
    world.relate<Likes>(e[1], e[0]);
    world.destroy(e[1]);
    EXPECT_FALSE(world.has<Likes>(e[0]) || world.has<Likes>(e[1]));
    world.remove<Handle>(e[1]);
    const Entity stranger = world.spawn();
    ASSERT_EQ(stranger.index, e[1].index);
    EXPECT_TRUE(world.targets<Likes>(e[0]).empty() && world.sources<Likes>(stranger).empty());
    EXPECT_CHECK(world.relate<Likes>(e[0], e[1]), "relate to a target by parts::Likes", "is dead");
    EXPECT_CHECK(world.relate<Likes>(e[1], e[0]), "relate a source by parts::Likes", "is dead");
    world.query<Health>().each(
        [&](Health&) { EXPECT_CHECK(world.relate<Likes>(e[0], stranger), "while a query iterates"); });
}

TEST(Relations, PairsMakeNoArchetypes) {
    World world;
    const Entities e = spawn_entities(world, 100'001);
    const std::size_t archetypes = untyped::table_memory(world).archetypes;
    for (std::size_t i = 1; i < e.size(); ++i) world.relate(e[i], Owes{1}, e[i - 1]);
    EXPECT_EQ(untyped::table_memory(world).archetypes, archetypes);
    EXPECT_EQ(world.query<With<Owes>>().count(), 100'000U);
    EXPECT_EQ(world.query<>().where_reaches<Owes>(e[0]).count(), 100'000U);
}

TEST(Relations, CascadingDeletionFollowsADeepChainAndACycle) {
    for (const bool by_source : {true, false}) {
        World world;
        const Entities e = spawn_entities(world, 100'000);
        for (std::size_t i = 0; i < e.size(); ++i) {
            const Entity next = e[(i + 1) % e.size()];
            by_source ? world.relate<Holds>(e[i], next) : world.relate<Leans>(next, e[i]);
        }
        const Entity bystander = world.spawn();
        world.relate<Likes>(bystander, e[7]);
        world.destroy(e[500]);
        EXPECT_EQ(world.entity_count(), 1U);
        EXPECT_FALSE(world.has<Likes>(bystander));
    }
}

TEST(Relations, ALongListKeepsItsOrderAndValuesThroughRandomChanges) {
    World world;
    const Entities others = spawn_entities(world, 400);
    const Entity hub = world.spawn();
    std::mt19937 random(1);
    Entities expected;
    for (int step = 0; step < 6000; ++step) {
        const Entity other = others[random() % others.size()];
        const bool growing = step / 1500 % 2 == 0;
        if (random() % 8 < (growing ? 7U : 0U)) {
            world.relate(hub, Owes{static_cast<int>(other.index)}, other);
            world.relate(other, Aims{std::string(40, 'a')}, hub);
            if (std::ranges::count(expected, other) == 0) expected.push_back(other);
        } else {
            ASSERT_EQ(world.unrelate<Owes>(hub, other), std::erase(expected, other) == 1);
            world.unrelate<Aims>(other, hub);
        }
        if (step % 50 != 0 || expected.empty()) continue;
        const RelatedEntities targets = world.targets<Owes>(hub);
        ASSERT_EQ(listed(targets), expected);
        ASSERT_EQ(listed(world.sources<Aims>(hub)), expected);
        for (int probe = 0; probe < 10; ++probe) {
            const std::size_t index = random() % expected.size();
            ASSERT_EQ(targets[index], expected[index]);
            ASSERT_EQ(world.related<Owes>(hub, expected[index])->coins, static_cast<int>(expected[index].index));
        }
    }
}

TEST(Relations, ARangeStaysAsItWasWhileALoopChangesTheWorld) {
    for (const std::size_t count : {1, 5, 300}) {
        World world;
        const Entities e = spawn_entities(world, count);
        const Entity hub = world.spawn(Health{});
        for (const Entity each : e) world.relate<Likes>(each, hub);
        Entities visited;
        for (const Entity source : world.sources<Likes>(hub)) {
            visited.push_back(source);
            world.destroy(source);
            world.relate<Likes>(world.spawn(), hub);
        }
        EXPECT_EQ(visited, e);
        const RelatedEntities last = world.sources<Likes>(hub);
        world.destroy(hub);
        EXPECT_EQ(listed(last).size(), count);
    }
}

struct alignas(64) Carries {
    static constexpr auto shoal_kind = ComponentKind::relation;
    Tracked load;
};

TEST(Relations, ValuesOfAnyAlignmentLiveAndDieWithTheirPairs) {
    {
        World world;
        const Entities e = spawn_entities(world, 40);
        for (const Entity each : e) world.relate(e[0], Carries{Tracked(static_cast<int>(each.index))}, each);
        for (std::size_t i = 1; i < e.size(); i += 3) world.destroy(e[i]);
        EXPECT_EQ(Tracked::alive, 27);
        Tracked::copies_left = 10;
        EXPECT_THROW(static_cast<void>(Snapshot().capture(world)), std::bad_alloc);
        Tracked::copies_left = 10;
        EXPECT_THROW(world.instantiate(e[0]), std::bad_alloc);
        EXPECT_EQ(Tracked::alive, 27);
        EXPECT_EQ(world.entity_count(), 27U);
        for (const Entity target : world.targets<Carries>(e[0])) {
            const Carries* const carries = world.related<Carries>(e[0], target);
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(carries) % 64, 0U);
            EXPECT_TRUE(carries->load.intact() && std::cmp_equal(carries->load.value, target.index));
        }
    }
    EXPECT_EQ(Tracked::alive, 0);
}

struct Shares {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr RelationRules shoal_rules{.symmetric = true};
    Tracked load;
};

TEST(Relations, ASymmetricPairHoldsItsValueOnce) {
    {
        World world;
        const Entities e = spawn_entities(world, 30);
        for (const Entity each : e) world.relate(e[15], Shares{Tracked(static_cast<int>(each.index))}, each);
        EXPECT_EQ(Tracked::alive, 30);
        Snapshot snapshot;
        ASSERT_TRUE(snapshot.capture(world));
        for (std::size_t i = 1; i < e.size(); i += 3) world.destroy(e[i]);
        EXPECT_EQ(Tracked::alive, 50);
        snapshot.restore(world);
        for (const Entity each : e) EXPECT_EQ(world.related<Shares>(each, e[15])->load.value, each.index);
    }
    EXPECT_EQ(Tracked::alive, 0);
}

TEST(Relations, DrainingAListThroughTemporaryRangesMovesNoValue) {
    World world;
    const Entities e = spawn_entities(world, 100);
    for (const Entity each : e) world.relate<Owes>(e[0], each);
    const Owes* const last = world.related<Owes>(e[0], e.back());
    for (int i = 0; i < 20; ++i) {
        world.unrelate<Owes>(e[0], world.targets<Owes>(e[0]).first());
        world.unrelate<Owes>(e[0], world.targets<Owes>(e[0])[0]);
    }
    EXPECT_EQ(world.related<Owes>(e[0], e.back()), last);
}

TEST(Relations, AChangeFilterSeesAnEntityThatAPairFurtherUpLetsIn) {
    World world;
    const Entity coin = world.spawn(Health{});
    const Entity bag = world.spawn(Name{});
    const Entity hero = world.spawn();
    world.relate<Likes>(coin, bag);
    const auto owned = world.query<Changed<Health>>().where_reaches<Likes>(hero).since(world.checkpoint());
    world.relate<Likes>(bag, hero);
    EXPECT_EQ(owned.entities(), Entities{coin});
    EXPECT_TRUE(owned.since(world.checkpoint()).empty());
}

TEST(Relations, QueriesFindTheSourcesOfATargetDirectlyOrTransitivelyOnAnyThreadCount) {
    for (const int threads : {1, 4}) {
        JobSystem jobs({.threads = threads});
        World world(jobs);
        const Entity city = world.spawn();
        const Entity house = world.spawn(Name{});
        const Entity idol = world.spawn();
        world.relate<Likes>(house, city);
        const Entities e = spawn_entities(world, 3000);
        for (std::size_t i = e.size(); i-- > 0;) {
            if (i % 2 == 0) world.add(e[i], Team{static_cast<int>(i % 4)});
            if (i % 3 != 2) world.relate<Likes>(e[i], i % 3 == 0 ? city : house);
            if (i % 5 == 0) world.relate(e[i], Owes{}, idol);
        }
        const Query<Health> all = world.query<Health>();
        const auto expect_only = [&](const auto& query, const auto& is_wanted) {
            Entities expected = all.entities();
            std::erase_if(expected, [&](Entity each) { return !is_wanted(each.index - e[0].index); });
            EXPECT_EQ(query.entities(), expected);
            all.each([](Health& health) { health.points = 0; });
            query.par_each([](Health& health) { ++health.points; }, 1);
            for (const Entity each : e)
                ASSERT_EQ(world.get<Health>(each).points, is_wanted(each.index - e[0].index) ? 1 : 0);
        };
        expect_only(all.where_related<Likes>(city), [](std::size_t i) { return i % 3 == 0; });
        expect_only(all.where_reaches<Likes>(city), [](std::size_t i) { return i % 3 != 2; });
        expect_only(all.where_related<Likes>(house).where_related<Owes>(idol),
                    [](std::size_t i) { return i % 15 == 10; });
        expect_only(all.where(Team{2}).where_related<Owes>(idol), [](std::size_t i) { return i % 20 == 10; });
        expect_only(all.where_related<Aims>(idol), [](std::size_t) { return false; });
        EXPECT_EQ(world.relation<Likes>().transitive_targets(e[1]), (Entities{house, city}));

        const Entities flat = all.entities();
        all.where_related<Owes>(idol).each_chunk(
            [&](Chunk chunk, std::span<Health>) { EXPECT_EQ(chunk.entities[0], flat[chunk.first]); });
        EXPECT_EQ(world.destroy(all.where_related<Owes>(idol)), 600U);
        EXPECT_TRUE(world.sources<Owes>(idol).empty());
    }
}

TEST(Relations, ChangeFiltersSeeRelatingUnrelatingAndWritesFromEitherSide) {
    World world;
    const Entity a = world.spawn(Health{});
    const Entity b = world.spawn(Name{});
    const auto changes = [&](const auto& query, const auto& change) {
        const Checkpoint before = world.checkpoint();
        change();
        return query.since(before).entities();
    };
    const auto allies = world.query<Changed<Allied>>();
    EXPECT_EQ(changes(allies, [&] { world.relate(a, Allied{1}, b); }), (Entities{a, b}));
    EXPECT_EQ(changes(allies, [&] { world.related<Allied>(b, a)->trust = 2; }), (Entities{a, b}));
    EXPECT_EQ(changes(allies, [&] { EXPECT_EQ(world.related<const Allied>(a, b)->trust, 2); }), Entities{});
    EXPECT_EQ(changes(world.query<Changed<Health>, Without<Allied>>(), [&] { world.unrelate<Allied>(b, a); }),
              Entities{a});
}

TEST(Relations, SystemsDeclareThePairsAndTheComponentsOfTargetsThatTheyUse) {
    World world;
    const Entities e = spawn_entities(world, 2);
    world.relate(e[0], Owes{5}, e[1]);
    const auto run = [&](auto system) {
        Schedule schedule(world);
        schedule.add("system", system);
        schedule.run();
    };
    run([&](RelationLookup<Owes> debts) { ++debts.related(e[0], e[1])->coins; });
    run([&](Query<PairsOf<Owes, const Health>> debtors) {
        debtors.par_each([](PairsOf<Owes, const Health> debts) { ++std::get<1>(debts.first()).coins; });
        EXPECT_EQ(std::as_const(world).get<Health>(e[1]).points, 0);
    });
    EXPECT_EQ(world.related<Owes>(e[0], e[1])->coins, 7);
    if constexpr (checks_enabled) {
        EXPECT_CHECK(run([&](RelationLookup<const Owes>) { world.related<Owes>(e[0], e[1]); }), "writes parts::Owes",
                     "RelationLookup<parts::Owes>");
        EXPECT_CHECK(run([&](Query<Health, PairsOf<const Owes, const Health>> debtors) {
                         debtors.par_each([](Health&, PairsOf<const Owes, const Health> debts) { debts.first(); });
                     }),
                     "reads parts::Health", "depend on timing");
    }
}

TEST(Relations, AnInstanceGetsCopiesOfWhatItOwnsAndThePairsOfItsPrefab) {
    World world;
    const Entity friend_of_all = world.spawn();
    const Entity spouse = world.spawn();
    const Entity prefab = world.spawn(Prefab{});
    const Entity sword = world.spawn(Prefab{}, Name{"sword"});
    world.relate(prefab, Holds{2}, sword);
    world.relate<Likes>(prefab, friend_of_all);
    world.relate<Likes>(prefab, sword);
    world.relate<Wed>(prefab, spouse);
    world.relate<Likes>(spouse, prefab);

    const Entity hero = world.instantiate(prefab);
    const Entity own_sword = world.targets<Holds>(hero).first();
    EXPECT_TRUE(own_sword != sword && !world.has<Prefab>(own_sword));
    EXPECT_EQ(world.related<Holds>(hero, own_sword)->count, 2);
    EXPECT_EQ(listed(world.targets<Likes>(hero)), (Entities{friend_of_all, own_sword}));
    EXPECT_TRUE(!world.has<Wed>(hero) && world.related<Wed>(spouse, prefab) && world.sources<Likes>(hero).empty());

    World other;
    const Entity copy = copy_entities(world, {&hero, 1}, other)->front();
    EXPECT_EQ(other.entity_count(), 2U);
    EXPECT_EQ(listed(other.targets<Likes>(copy)), listed(other.targets<Holds>(copy)));
}

TEST(Relations, ACascadeBetweenAPrefabAndAnEntityInPlayOnlyDestroys) {
    World world;
    const Entity nest = world.spawn(Health{});
    const Entity bee = world.spawn(Prefab{}, Hungry{});
    world.relate<Leans>(bee, nest);
    world.relate<Leans>(world.instantiate(bee), bee);
    world.instantiate(bee);
    EXPECT_EQ(world.query<Hungry>().count(), 2U);
    world.set_enabled(nest, false);
    EXPECT_TRUE(world.query<Hungry>().empty() && world.enabled(bee));
    world.destroy(nest);
    EXPECT_EQ(world.entity_count(), 0U);
}

TEST(Relations, AnOptionalTermPassesAnEmptyRangeAndItsChangeFilterSeesTheLastPairEnd) {
    World world;
    const Entities e = spawn_entities(world, 2);
    const auto counts = [&](Checkpoint since) {
        std::vector<std::size_t> found;
        world.query<Optional<PairsOf<const Owes>>, Changed<Health>>().since(since).each([&](PairsOf<const Owes> debts) {
            found.push_back(debts.size());
            if (!debts.empty()) return;
            EXPECT_CHECK(debts.first(), "no pair of parts::Owes");
        });
        return found;
    };
    EXPECT_EQ(counts({}), (std::vector<std::size_t>{0, 0}));
    world.relate<Owes>(e[1], e[0]);
    EXPECT_EQ(counts({}), (std::vector<std::size_t>{0, 1}));
    const Checkpoint before = world.checkpoint();
    world.unrelate<Owes>(e[1], e[0]);
    EXPECT_EQ(counts(before), (std::vector<std::size_t>{0, 0}));
}

TEST(Relations, HooksSeeTheValueAndMayRecordCommands) {
    World world;
    const Entities e = spawn_entities(world, 3);
    std::string log;
    world.on_add<Aims>([&](Entity, Entity, const Aims& aims) { log += "+" + aims.reason; });
    world.on_remove<Aims>([&](Entity source, Entity target, Aims& aims, Commands& commands) {
        log += "-" + aims.reason;
        commands.relate<Likes>(target, source);
    });
    world.relate(e[0], Aims{"a"}, e[1]);
    world.relate(e[0], Aims{"b"}, e[2]);
    EXPECT_EQ(listed(world.sources<Likes>(e[0])), Entities{e[1]});
    world.destroy(e[2]);
    EXPECT_EQ(log, "+a-a+b-b");
}

TEST(Relations, TheUntypedCallsTakeATarget) {
    World world;
    const Entities e = spawn_entities(world, 3);
    const TypeInfo& type = type_info<Owes>;
    for (const Entity target : {e[2], e[1]}) {
        Owes owes{static_cast<int>(target.index)};
        untyped::add(world, e[0], type, &owes, target);
    }
    static_cast<Owes*>(untyped::get_to_write(world, e[0], type, e[1]))->coins = 9;
    untyped::move_to_back(world, e[0], type, e[2]);
    std::vector<int> coins;
    untyped::each_entry(world, e[0], [&](const untyped::Entry& entry) {
        if (entry.target) coins.push_back(static_cast<const Owes*>(entry.value)->coins);
    });
    EXPECT_EQ(coins, (std::vector{9, 2}));
    EXPECT_EQ(untyped::sparse_types(world), std::vector{&type});
    EXPECT_TRUE(untyped::remove(world, e[0], type, e[1]));
    EXPECT_EQ(listed(untyped::sources(world, e[2], type)), Entities{e[0]});

    world.add(e[0], Burning{});
    EXPECT_TRUE(untyped::targets(world, e[0], type_info<Burning>).empty());
    EXPECT_EQ(untyped::get(world, e[0], type_info<Burning>, e[1]), nullptr);
    EXPECT_CHECK(untyped::remove(world, e[0], type), "needs a target");
    EXPECT_CHECK(untyped::remove(world, e[0], type_info<Health>, e[1]), "takes no target");
    const untyped::Term terms[] = {{untyped::Term::Kind::read, &type}};
    EXPECT_CHECK(untyped::Query(world, terms), "has no column");
}

TEST(Relations, TheStateHashCoversValuesAndBothOrders) {
    const auto hash_of = [](std::initializer_list<std::array<int, 3>> pairs) {
        World world;
        const Entities e = spawn_entities(world, 4);
        world.relate<Likes>(e[0], e[1]);
        world.unrelate<Likes>(e[0], e[1]);
        for (const auto [source, coins, target] : pairs) world.relate(e[source], Owes{coins}, e[target]);
        return world.state_hash();
    };
    World untouched;
    spawn_entities(untouched, 4);
    EXPECT_EQ(hash_of({}), untouched.state_hash());
    EXPECT_EQ(hash_of({{0, 1, 1}, {2, 1, 3}}), hash_of({{2, 1, 3}, {0, 1, 1}}));
    const std::set distinct{hash_of({}),
                            hash_of({{0, 1, 1}}),
                            hash_of({{0, 2, 1}}),
                            hash_of({{1, 1, 0}}),
                            hash_of({{0, 1, 1}, {0, 1, 2}}),
                            hash_of({{0, 1, 2}, {0, 1, 1}}),
                            hash_of({{1, 1, 0}, {2, 1, 0}}),
                            hash_of({{2, 1, 0}, {1, 1, 0}})};
    EXPECT_EQ(distinct.size(), 8U);
}

}  // namespace relation_test
