#include <shoal/physics.hpp>

#include "support/checks.hpp"

namespace detach_tests {
namespace {

using namespace shoal;

TEST(DetachFromParent, MakesARootInPlaceThatStillEndsWithItsParent) {
    App app({.threads = 1});
    World& world = app.world();
    app.add_plugin(PhysicsPlugin{});
    world.singleton<PhysicsSettings>().gravity = vec3(0);
    const Entity ship = world.spawn(Position{{10, 0, 0}}, Rotation{{0, 0, 1, 0}}, LocalToWorld{});
    const Entity crate = world.spawn(Collider{}, Body{}, Position{{3, 0, 0}});
    const Entity sailor = world.spawn(CharacterController{}, DetachFromParent{}, Position{{0, 0, 4}});
    for (const Entity child : {crate, sailor}) ASSERT_TRUE(world.set_parent(child, ship));
    EXPECT_ERROR(check_physics(world), "cannot have a parent");
    world.add<DetachFromParent>(crate);
    check_physics(world).require();

    app.tick();
    EXPECT_EQ(world.singleton<PhysicsStats>().problem, "");
    EXPECT_FALSE(world.has<Parent>(crate) || world.has<Parent>(sailor));
    EXPECT_LT(glm::distance(world.get<Position>(crate).value, vec3(7, 0, 0)), 1e-4);
    EXPECT_NEAR(world.get<Position>(sailor).value.z, -4, 1e-4);
    ASSERT_TRUE(world.set_parent(crate, ship));
    app.tick();
    EXPECT_EQ(world.get<Linked>(ship).members.size(), 2U);
    world.destroy(ship);
    EXPECT_EQ(world.entity_count(), 0U);
}

TEST(CollisionModel, SaysWhatAProgramWithoutModelsLacks) {
    World world;
    world.spawn(Collider{.shape = Shape::hull}, CollisionModel{"cube"});
    EXPECT_ERROR(check_physics(world), "CollisionModel", "link shoal::visual");
    EXPECT_FALSE(Space(world).cast_ray({{0, 5, 0}, {0, -1, 0}}));
}

}  // namespace
}  // namespace detach_tests
