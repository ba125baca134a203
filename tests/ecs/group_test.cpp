// Linked groups and families.

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

struct Owner {
    static constexpr auto shoal_kind = ComponentKind::shared;
    Entity entity;
    bool operator==(const Owner&) const = default;
};
SHOAL_REFLECT(Owner, entity);

struct Route {
    std::vector<Target> stops;
};
SHOAL_REFLECT(Route, stops);

TEST(Group, ReferencesInsideItLeadToTheCopiesWhereverTheyAreKept) {
    World world;
    const Entity outsider = world.spawn();
    const Entity tank = world.spawn(Prefab{});
    const Entity turret = world.spawn(Prefab{}, Owner{tank}, Route{{{tank}, {outsider}}});
    world.add(tank, Linked{{turret, tank, turret}});

    std::vector<Entity> tanks(2);
    world.instantiate(tank, tanks);
    EXPECT_EQ(world.entity_count(), 7U);
    for (const Entity copy : tanks) {
        const Entity own_turret = world.get<Linked>(copy).members[0];
        EXPECT_FALSE(world.has<Prefab>(own_turret));
        EXPECT_EQ(world.get<Owner>(own_turret).entity, copy);
        EXPECT_EQ(world.get<Route>(own_turret).stops[0].entity, copy);
        EXPECT_EQ(world.get<Route>(own_turret).stops[1].entity, outsider);
    }
    EXPECT_EQ(world.get<Owner>(turret).entity, tank);
}

TEST(Group, ACopyThatFailsLeavesNoHalfGroup) {
    World world;
    const Entity root = world.spawn(Tracked{}, Linked{{world.spawn(Tracked{}), world.spawn(Tracked{})}});
    Tracked::copies_left = 3;
    EXPECT_THROW(world.instantiate(root), std::bad_alloc);
    EXPECT_EQ(world.entity_count(), 3U);
    EXPECT_EQ(Tracked::alive, 3);

    world.add(world.get<Linked>(root).members[1], std::make_unique<int>());
    EXPECT_CHECK(world.instantiate(root), "unique_ptr", "cannot be copied");
    EXPECT_EQ(world.entity_count(), 3U);
}

TEST(Family, ACycleIsRefusedAndChangesNothing) {
    World world;
    const Entity a = world.spawn();
    const Entity b = world.spawn();
    const Entity c = world.spawn();
    ASSERT_TRUE(world.set_parent(b, a) && world.set_parent(c, b));
    const std::uint64_t before = world.state_hash();
    EXPECT_ERROR(world.set_parent(a, c), "0:1", "2:1", "its own ancestor");
    EXPECT_ERROR(world.set_parent(a, a), "its own ancestor");
    EXPECT_EQ(world.state_hash(), before);

    world.destroy(c);
    EXPECT_FALSE(world.has<Children>(b));
    EXPECT_CHECK((void)world.set_parent(b, c), "is dead");
}

TEST(Family, AChainOf100000NeedsNoStackAndIsBuiltFromEitherEnd) {
    for (const bool from_the_top : {true, false}) {
        World world;
        std::vector<Entity> chain(100'000);
        world.instantiate(world.spawn(Prefab{}, Health{}), chain);
        for (std::size_t i = 1; i < chain.size(); ++i) {
            const std::size_t child = from_the_top ? i : chain.size() - i;
            ASSERT_TRUE(world.set_parent(chain[child], chain[child - 1]));
        }
        EXPECT_ERROR(world.set_parent(chain.front(), chain.back()), "its own ancestor");

        world.instantiate(chain.front());
        world.set_enabled(chain[1], false);
        EXPECT_EQ(world.query<Health>().count(), 100'001U);
        world.destroy(chain.front());
        EXPECT_EQ(world.entity_count(), 100'001U);
    }
}

TEST(GroupOf, ListsTheRootFirstAndNeedsALivingEntityAndTheWorldToItself) {
    World world;
    const Entity member = world.spawn(Health{});
    const Entity root = world.spawn(Linked{{member}});
    EXPECT_TRUE(std::ranges::equal(world.group_of(root), std::array{root, member}));
    world.on_remove<Health>([&](Entity entity) { EXPECT_CHECK(world.group_of(entity), "a hook runs"); });
    world.destroy(root);
    EXPECT_EQ(world.entity_count(), 0U);
    EXPECT_CHECK(world.group_of(root), "is dead");
}

}  // namespace
