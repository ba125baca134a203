#include <shoal/physics.hpp>

#include "ecs/storage/shared_values.hpp"
#include "physics/shapes/shape_cache.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

CollisionMesh floor_at(float height) { return {{{-9, height, -9}, {0, height, 9}, {9, height, -9}}, {0, 1, 2}}; }

TEST(ShapeCache, PreparesAMeshOnceAndKeepsItOnlyWhileItExists) {
    World world;
    auto& cache = world.cache<detail::ShapeCache>();
    for (const float height : {1.0F, 2.0F}) {
        const Entity floor = world.spawn(Collider{.shape = Shape::mesh}, floor_at(height));
        EXPECT_FLOAT_EQ(Space(world).cast_ray({{0, 9, 0}, {0, -1, 0}}).distance, 9 - height);
        const detail::ShapeCache::Lease first = cache.lease();
        EXPECT_EQ(first->size(), 1);
        world.add(floor, Position{{1, 0, 0}});
        EXPECT_TRUE(Space(world).cast_ray({{0, 9, 0}, {0, -1, 0}}));
        EXPECT_EQ(cache.lease(), first);
        world.destroy(floor);
        world.collect_garbage();
    }
    EXPECT_FALSE(Space(world).cast_ray({{0, 9, 0}, {0, -1, 0}}));
    EXPECT_TRUE(cache.lease()->empty());
}

TEST(ShapeCache, ServesTilesThatComeAndGo) {
    App app({.threads = 1});
    World& world = app.add_plugin(PhysicsPlugin{}).world();
    Space space(world);
    for (int tile = 0; tile < 50; ++tile) {
        const auto height = static_cast<float>(tile);
        const Entity floor = world.spawn(Collider{.shape = Shape::mesh, .friction = height / 50}, floor_at(height));
        space.update();
        world.destroy(floor);
        app.tick();
        EXPECT_FLOAT_EQ(space.cast_ray({{0, 100, 0}, {0, -1, 0}}).distance, 100 - height) << "as at its update";
        EXPECT_LE(detail::WorldInternals::storage(world).shared_values().size(), 2U);
    }
}

}  // namespace
