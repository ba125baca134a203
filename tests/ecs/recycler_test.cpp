#include <shoal/ecs/recycler.hpp>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace recycler_test {

using namespace shoal;
using namespace parts;

TEST(Recycler, RevivesAParkedInstanceAsNewUnderAnotherId) {
    World world;
    const Recycler recycler(world, type_info<Handle>);
    const Entity prefab = world.spawn(Prefab{}, Health{10});
    const Entity used = world.spawn(Health{1}, Handle{7}, Hungry{});
    const Entity parked = recycler.park(used);
    EXPECT_FALSE(world.alive(used) || world.alive(parked));
    EXPECT_TRUE(world.query<Health>().empty());

    ASSERT_TRUE(recycler.revive(parked, prefab));
    EXPECT_EQ(world.get<Health>(parked).points, 10);
    EXPECT_EQ(world.get<Handle>(parked).number, 7);
    EXPECT_FALSE(world.has<Hungry>(parked));
}

TEST(Recycler, MisuseChangesNothing) {
    World world;
    const Recycler recycler(world, type_info<Handle>);
    const Entity prefab = world.spawn(Prefab{}, Health{});
    const Entity living = world.spawn(Health{}, Handle{});
    const Entity parked = recycler.park(world.spawn(Health{}, Handle{}));
    const Entity without_handle = recycler.park(world.spawn(Health{}));
    const std::uint64_t hash = world.state_hash();

    EXPECT_CHECK(Recycler(world, type_info<Health>), "cleanup component");
    EXPECT_CHECK(recycler.park(Entity{}), "default handle");
    EXPECT_CHECK(recycler.park(parked), "is dead");
    EXPECT_CHECK(recycler.revive(living, prefab), "not parked");
    EXPECT_CHECK(recycler.revive(parked, Entity{}), "default handle");
    EXPECT_CHECK(recycler.revive(without_handle, prefab), "without parts::Handle");
    EXPECT_CHECK(recycler.discard(living), "not parked");
    EXPECT_EQ(world.state_hash(), hash);
}

}  // namespace recycler_test
