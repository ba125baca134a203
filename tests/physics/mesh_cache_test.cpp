#include <shoal/physics.hpp>

#include "ecs/storage/shared_values.hpp"
#include "physics/shapes/triangle_mesh.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

CollisionMesh floor_at(float height) { return {{{-9, height, -9}, {0, height, 9}, {9, height, -9}}, {0, 1, 2}}; }

TEST(MeshCache, KeepsAMeshOnlyWhileItsSourceExists) {
    JobSystem jobs({.threads = 1});
    detail::MeshCache cache;
    // A new source at the address of the last shows whether that has been forgotten.
    CollisionMesh mesh;
    for (const float height : {1.0F, 2.0F}) {
        mesh = floor_at(height);
        const detail::SharedValue source(std::make_shared<int>(), &mesh);
        cache.drop_expired();
        EXPECT_NEAR(cache.find(source, jobs, {})->bounds().center().y, height, 0.01);
    }
}

TEST(MeshCache, ServesTilesThatComeAndGo) {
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
