// Flush pieces of scenery act as one surface.

#include "yard.hpp"

namespace {

using namespace shapes;

/// Lays a floor whose top is at y = 0, from x = -2 to about 40.
using Floor = void (*)(World& world, float friction);

CollisionMesh square() { return {{{-0.5F, 0, -2}, {-0.5F, 0, 2}, {0.5F, 0, -2}, {0.5F, 0, 2}}, {0, 1, 2, 2, 1, 3}}; }

void one_slab(World& world, float friction) {
    world.spawn(with_surface(box({90, 1, 4}), friction), Position{{0, -0.5F, 0}});
}

void tiles(World& world, float friction) {
    for (int i = -2; i < 40; ++i) world.spawn(with_surface(box({1, 1, 4}), friction), Position{{i, -0.5F, 0}});
}

/// Small kinematic tiles of several heights, some on their sides, with a seam along the way too.
void mosaic(World& world, float friction) {
    for (int i = -8; i < 160; ++i) {
        const quat turn = math::angle_axis(math::pi / 2 * static_cast<float>(i % 4), {0, 0, 1});
        world.spawn(with_surface(box({0.5F, 0.5F, 2}), friction), Body{.kinematic = true},
                    Position{vec3(ivec3(i >> 1, 0, i & 1)) * vec3(0.5F, 0, 2) - vec3(0, 0.25F, 1)}, Rotation{turn});
    }
}

void meshes_and_boxes(World& world, float friction) {
    for (int i = -2; i < 40; ++i) {
        if (i % 3 == 0) world.spawn(with_surface(box({1, 1, 4}), friction), Position{{i, -0.5F, 0}});
        if (i % 3 != 0) world.spawn(with_surface(mesh, friction), square(), Position{{i, 0, 0}});
    }
}

/// A plane in which other shapes are sunk up to their tops.
void inlaid_plane(World& world, float friction) {
    world.spawn(with_surface(plane, friction));
    for (int i = 2; i < 40; i += 2) {
        const Collider shape = std::array{box(), sphere(), capsule(0.5F, 1)}[static_cast<std::size_t>(i % 3)];
        world.spawn(with_surface(shape, friction), Position{{i, -0.5F, 0}});
    }
}

struct Crossing {
    float hop = 0;
    float end = 0;
};

Crossing cross(Floor floor, const Collider& shape, float friction, float speed, bool planar) {
    App app({.threads = 1});
    World& world = app.add_plugin(PhysicsPlugin{}).world();
    world.singleton<PhysicsSettings>().planar = planar;
    floor(world, friction);
    const float height = shape.shape == Shape::capsule ? 1 : 0.5F;
    const Entity body = world.spawn(shape, Body{.turns = shape.shape != Shape::capsule}, Position{{0, height, 0}});
    for (int tick = 0; tick < 10; ++tick) app.tick();
    world.get<Velocity>(body).value.x = speed;
    Crossing crossing;
    for (int tick = 0; tick < (support::sanitized ? 20 : 90); ++tick) {
        app.tick();
        crossing = {std::max(crossing.hop, world.get<const Position>(body).value.y - height),
                    world.get<const Position>(body).value.x};
    }
    return crossing;
}

TEST(Seams, ABodyCrossesThemAsItWouldOneSlab) {
    const std::array floors{tiles, mosaic, inlaid_plane, meshes_and_boxes};
    for (const Collider& shape : {sphere(), capsule(), box()}) {
        for (const auto& [friction, speed] : {std::pair(0.0F, 1.0F), {0.0F, 8.0F}, {0.0F, 25.0F}, {0.5F, 8.0F}}) {
            for (const bool planar : {false, true}) {
                const Crossing expected = cross(one_slab, shape, friction, speed, planar);
                for (std::size_t i = 0; i < floors.size(); ++i) {
                    SCOPED_TRACE(detail::concat({"shape ", static_cast<int>(shape.shape), ", floor ", i, ", friction ",
                                                 friction, ", speed ", speed, planar ? ", planar" : ""}));
                    const Crossing got = cross(floors[i], shape, friction, speed, planar);
                    EXPECT_LT(got.hop, 0.002F);
                    EXPECT_NEAR(got.end, expected.end, 0.02F * expected.end);
                }
            }
        }
    }
}

using Seam = Yard;

TEST_F(Seam, AWallOfTilesIsAsSmoothAsItsFloor) {
    tiles(world, 0);
    for (int i = -2; i < 40; ++i) world.spawn(with_surface(box(), 0), Position{{i, 0.5F, 1}});
    settings().gravity.z = 5;
    const Entity crate = drop(box(vec3(0.8F)), {0, 0.4F, 0.1F}, {8, 0, 0});
    run(3);
    EXPECT_TRUE(near(speed(crate), {8, 0, 0}, 0.01F));
}

TEST_F(Seam, ABallRunsAlongARailOfCapsules) {
    settings().planar = true;
    for (int i = 0; i < 20; ++i)
        world.spawn(with_surface(capsule(0.5F, 3), 0), Position{{2 * i, -0.5F, 0}},
                    Rotation{math::angle_axis(math::pi / 2, {0, 0, 1})});
    const Entity ball = drop(sphere(), {0, 0.5F, 0}, {12, 0, 0});
    run(2);
    EXPECT_TRUE(near(speed(ball), {12, 0, 0}, 0.02F));
}

TEST_F(Seam, ALandingOnTilesKeepsItsSpeed) {
    tiles(world, 0);
    for (int i = 0; i < 12; ++i) {
        const Entity body = drop(i % 2 == 0 ? box() : sphere(), {0.09F * static_cast<float>(i), 1.5F, 0}, {14, -6, 0});
        run(0.5F);
        EXPECT_TRUE(near(speed(body), {14, 0, 0}, 0.05F)) << i;
        world.destroy(body);
    }
}

TEST_F(Seam, AStepAWallAndAGapAreStillThere) {
    tiles(world, 0);
    world.spawn(box({1, 0.01F, 1}), Position{{5, 0.005F, -1.2F}});
    world.spawn(box({1, 2, 1}), Position{{5, 1, 1.2F}});
    const Entity tripped = drop(box({1, 0.1F, 1}), {0, 0.05F, -1.2F}, {3, 0, 0}, {.turns = false});
    const Entity stopped = drop(box(), {0, 0.5F, 1.2F}, {40, 0, 0});
    const Entity falling = drop(sphere(0.2F), {39, 0.2F, 0}, {0.5F, 0, 0});
    world.spawn(box({1, 1, 4}), Position{{40.7F, -0.5F, 0}});
    run(3);
    EXPECT_NEAR(place(tripped).x, 4, 0.01F);
    EXPECT_LT(place(stopped).x, 4.01F);
    EXPECT_LT(place(falling).y, -1);
}

}  // namespace
