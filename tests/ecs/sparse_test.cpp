#include <shoal/ecs/speculation.hpp>
#include <shoal/ecs/untyped.hpp>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace sparse_test {

using namespace shoal;
using namespace parts;

struct Guarded {
    static constexpr auto shoal_kind = ComponentKind::sparse;
    Tracked guard = Tracked();
};

struct Owned {
    static constexpr auto shoal_kind = ComponentKind::sparse;
    std::unique_ptr<int> number;
};

TEST(Sparse, AddingAndRemovingMovesNothingAndMakesNoArchetype) {
    World world;
    const Entity entity = world.spawn(Health{});
    world.spawn(Health{});
    const Health* const address = &world.get<const Health>(entity);
    const std::size_t archetypes = untyped::table_memory(world).archetypes;
    const Checkpoint before = world.checkpoint();
    EXPECT_FALSE(world.remove<Burning>(entity));
    world.add(entity, Burning{1});
    world.add(entity, Burning{2});
    EXPECT_EQ(world.get<Burning>(entity).heat, 2);
    EXPECT_TRUE(world.remove<Burning>(entity));
    EXPECT_FALSE(world.has<Burning>(entity) || world.try_get<Burning>(entity));
    EXPECT_EQ(&world.get<const Health>(entity), address);
    EXPECT_EQ(untyped::table_memory(world).archetypes, archetypes);
    EXPECT_TRUE(world.query<Changed<Health>>().since(before).empty());
    EXPECT_CHECK(world.get<Burning>(entity), "has none");
}

TEST(Sparse, TheInlinePathsRefuseWhatTheOthersDo) {
    World world;
    const Entity dead = world.spawn(Health{}, Handle{}, Burning{});
    const Entity living = world.spawn(Health{}, Handle{}, Burning{});
    world.destroy(dead);
    EXPECT_FALSE(world.has<Burning>(dead) || world.remove<Burning>(dead) || world.remove<Burning>(Entity{}));
    EXPECT_CHECK(world.add(dead, Burning{}), "is dead");
    EXPECT_CHECK(world.add(Entity{}, Burning{}), "default handle");
    world.query<Health>().each([&](Health&) {
        EXPECT_CHECK(world.add(living, Burning{}), "while a query iterates");
        EXPECT_CHECK(world.remove<Burning>(living), "while a query iterates");
    });
}

TEST(Sparse, ChunksPassTheRowsThatHaveAValue) {
    World world;
    std::vector<Entity> all(300);
    world.instantiate(world.spawn(Prefab{}, Health{}), all);
    for (std::size_t i = 130; i < all.size(); i += 7) world.add(all[i], Burning{static_cast<int>(i)});

    std::size_t found = 0;
    world.query<Burning>().each_chunk([&](Chunk chunk, Rows<Burning&> fires) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (chunk.matches(row)) found += std::cmp_equal(fires[row].heat, chunk.first + row) ? 1 : 0;
        }
        EXPECT_CHECK(fires[1], "row 1 has no parts::Burning");
    });
    world.query<Health, Optional<const Burning>>().each_chunk([&](std::span<Health>, Rows<const Burning*> fires) {
        for (std::size_t row = 0; row < fires.size(); ++row) found += fires[row] ? 1 : 0;
    });
    const untyped::Term terms[] = {{untyped::Term::Kind::optional_write, &type_info<Burning>}};
    untyped::Query(world, terms).each_chunk([&](const Chunk& chunk, std::span<const untyped::ColumnView> columns) {
        for (std::size_t row = 0; row < chunk.size(); ++row)
            found += columns[0].at(row) && columns[0].at_to_write(row) ? 1 : 0;
    });
    EXPECT_EQ(found, 3 * 25U);
}

TEST(Sparse, AChangeFilterSeesAnEntityThatALostComponentLetsIn) {
    World world;
    const Entity entity = world.spawn(Health{}, Burning{});
    const auto cool = world.query<Changed<Health>, Without<Burning>>().since(world.checkpoint());
    world.get<Burning>(entity).heat = 1;
    world.add<Marked>(entity);
    EXPECT_TRUE(cool.empty());
    world.remove<Burning>(entity);
    EXPECT_EQ(cool.count(), 1U);
}

TEST(Sparse, InstancesGetCopiesWithTheirReferencesRemapped) {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Health{}, Marked{});
    world.add(prefab, Curse{"self", prefab});
    const Entity instance = world.instantiate(prefab);
    EXPECT_TRUE(world.has<Marked>(instance));
    EXPECT_EQ(world.get<Curse>(instance).caster, instance);

    Commands commands(world);
    const Entity witch = commands.spawn(Name{"witch"});
    commands.spawn(Hungry{}, Curse{"hunger", witch});
    commands.apply();
    world.query<const Curse, Hungry>().each(
        [&](const Curse& curse) { EXPECT_EQ(world.get<const Name>(curse.caster).text, "witch"); });

    world.add(prefab, Owned{});
    EXPECT_CHECK(world.instantiate(prefab), "Owned cannot be copied");
    EXPECT_ERROR(Snapshot().capture(world), "Owned cannot be copied");
    world.remove<Owned>(prefab);
    EXPECT_TRUE(Snapshot().capture(world));
}

TEST(Sparse, ACopyThatThrowsLeavesNoValueBehind) {
    for (const int copies : {1, 3, 7}) {
        World world;
        const Entity prefab = world.spawn(Prefab{}, Tracked{}, Guarded{});
        Tracked::copies_left = copies;
        EXPECT_THROW(world.instantiate(prefab, 5), std::bad_alloc);
        EXPECT_EQ(Tracked::alive, 2);
        EXPECT_FALSE(world.has<Guarded>(world.spawn(Tracked{})));
    }
    EXPECT_EQ(Tracked::alive, 0);
}

TEST(Sparse, ASpeculationBringsBackSparseValuesAndPairsAtTheirAddresses) {
    World world;
    const Entity first = world.spawn(Health{}, Owned{std::make_unique<int>(1)});
    const Entity second = world.spawn(Health{}, Owned{std::make_unique<int>(2)}, Curse{std::string(50, 'x')});
    world.relate(first, Aims{std::string(50, 'y')}, second);
    const int* const number = world.get<const Owned>(first).number.get();
    const char* const words = world.get<const Curse>(second).words.data();
    const Aims* const aims = world.related<const Aims>(first, second);
    const std::uint64_t hash = world.state_hash();
    Speculation(world).run([&] {
        world.destroy(first);
        world.get<Curse>(second).words = "changed";
        world.add(second, Burning{});
        world.relate<Likes>(second, world.spawn(Owned{}));
        EXPECT_NE(world.state_hash(), hash);
    });
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_EQ(world.get<Owned>(first).number.get(), number);
    EXPECT_EQ(*world.get<Owned>(second).number, 2);
    EXPECT_EQ(world.get<Curse>(second).words.data(), words);
    EXPECT_EQ(world.related<Aims>(first, second), aims);
}

}  // namespace sparse_test
