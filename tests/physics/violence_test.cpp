// What is struck, spun, crushed or heaped up: nothing passes through scenery, and contacts add no energy.

#include "yard.hpp"

namespace {

using namespace shapes;
using Violence = Yard;

/// A wall at x = 0: a thin box, one that is kinematic, or a mesh.
Entity add_wall(World& world, int kind) {
    if (kind == 2) return world.spawn(mesh, CollisionMesh{{{0, -90, -90}, {0, 90, 0}, {0, -90, 90}}, {0, 1, 2}});
    const Entity wall = world.spawn(box({0.02F, 90, 90}));
    if (kind == 1) world.add(wall, Body{.kinematic = true});
    return wall;
}

TEST_F(Violence, WhatIsStruckStaysOnItsSideOfAWall) {
    settings().gravity = vec3(0);
    Random random(1);
    for (int round = 0; round < (support::sanitized ? 12 : 180); ++round) {
        const Entity wall = add_wall(world, round % 3);
        const Collider shape =
            std::array{sphere(0.11F), box(vec3(0.2F)), capsule(0.05F, 0.3F)}[static_cast<std::size_t>(round / 3 % 3)];
        const Entity struck = drop(shape, {random.uniform(-0.5F, -0.2F), 0, 0});
        turn(struck) = any_rotation(random);
        if (round % 2 == 0) run(0.6F);  // It sleeps.
        const vec3 velocity(random.uniform(10, 150), 0, 0);
        const Entity hammer =
            drop(sphere(0.2F), {random.uniform(-4, -2), 0, 0}, velocity, {.mass = round % 4 < 2 ? 10.0F : 1e4F});
        for (int tick = 0; tick < 30; ++tick) {
            app.tick();
            ASSERT_LT(std::max(place(struck).x, place(hammer).x), 0) << round;
        }
        for (const Entity entity : {wall, struck, hammer}) world.destroy(entity);
    }
}

TEST_F(Violence, WhatSpinsDoesNotCutThroughAWall) {
    settings().gravity = vec3(0);
    Random random(2);
    for (int round = 0; round < (support::sanitized ? 12 : 180); ++round) {
        const Entity wall = add_wall(world, round % 3);
        const Entity rod =
            drop(round % 2 == 0 ? box({0.04F, 2, 0.04F}) : capsule(0.02F, 2), {random.uniform(-0.9F, -0.1F), 0, 0},
                 {random.uniform(0, 20), 0, 0}, {.spin = random.direction() * random.uniform(20, 180)});
        for (int tick = 0; tick < 20; ++tick) {
            app.tick();
            ASSERT_LT(place(rod).x + std::abs((turn(rod) * vec3(0, 0.98F, 0)).x), 0.01F) << round << " at " << tick;
        }
        world.destroy(wall);
        world.destroy(rod);
    }
}

TEST_F(Violence, ASpinningMeshOrPlaneHitsWhatItSweepsOver) {
    settings().gravity = vec3(0);
    for (int round = 0; round < 12; ++round) {
        const Entity ball = drop(
            sphere(0.05F), math::angle_axis(0.6F + 0.03F * static_cast<float>(round), {0, 0, 1}) * vec3(1.9F, 0, 0));
        if (round % 2 == 0) run(0.6F);
        const Entity paddle =
            drop(round % 3 == 0 ? plane : mesh, vec3(0), vec3(0), {.kinematic = true, .spin = {0, 0, 10}});
        if (round % 3 != 0) world.add(paddle, CollisionMesh{{{0, 0, -3}, {0, 0, 3}, {3, 0, 0}}, {0, 1, 2}});
        for (int tick = 0; tick < 7; ++tick) {
            app.tick();
            ASSERT_GT((place(ball) * turn(paddle)).y, 0) << round << " at " << tick;
        }
        EXPECT_GT(glm::length(speed(ball)), 10) << round;
        world.destroy(ball);
        world.destroy(paddle);
    }
}

TEST_F(Violence, ACrowdOfTriggersSendsAllItsEvents) {
    constexpr std::size_t count = 150;
    for (std::size_t i = 0; i < count; ++i) drop({.trigger = true}, vec3(0));
    drop(sphere(), vec3(0));
    EXPECT_EQ(Listener(app).tick().size(), count * (count + 1) / 2);
}

TEST_F(Violence, APressDoesNotPushThroughAThinFloor) {
    world.spawn(mesh, terrain(4, [](float, float) { return 0.0F; }));
    const Entity crate = drop(box(vec3(0.3F)), {0.2F, 0.15F, 0.3F});
    drop(box({3, 1, 3}), {0, 0.9F, 0}, {0, -0.5F, 0}, {.kinematic = true});
    for (int tick = 0; tick < 120; ++tick) {
        app.tick();
        if (glm::length(vec2(place(crate).x, place(crate).z)) > 1.9F) break;
        ASSERT_GE(place(crate).y, 0) << tick;
    }
}

TEST_F(Violence, ATopAndAWheelLoseNoTimeToTheGuard) {
    world.spawn(with_surface(plane, 0));
    const Entity top = drop(box({1, 0.05F, 1}), {0, 0.025F, 0}, {20, 0, 0}, {.spin = {0, 100, 0}});
    const Entity log = drop(capsule(0.05F, 2), {0, 0.05F, 9}, {20, 0, 0}, {.spin = {0, 0, 150}});
    turn(log) = math::angle_axis(math::pi / 2, {1, 0, 0});
    run(1);
    EXPECT_NEAR(place(top).x, 20, 0.01F);
    EXPECT_NEAR(place(log).x, 20, 0.01F);
}

TEST_F(Violence, NoBounceAddsEnergy) {
    Random random(3);
    const auto level = [](float, float) { return 0.0F; };
    for (int round = 0; round < (support::sanitized ? 6 : 54); ++round) {
        const Entity floor = round % 3 == 0 ? world.spawn(plane)
                                            : world.spawn(mesh, terrain(round % 3 == 1 ? 1 : 20, level),
                                                          Scale{vec3(round % 3 == 1 ? 900 : 1)});
        const Collider shape =
            std::array{box(), box({0.3F, 1.5F, 0.7F}), capsule(0.3F, 1.5F)}[static_cast<std::size_t>(round / 3 % 3)];
        const Entity thing = drop(with_surface(shape, round / 9 % 2 == 0 ? 0 : 0.5F, 1), {0.1F, 5, 0.2F}, vec3(0),
                                  {.inertia = vec3(0.17F), .spin_damping = 0});
        if (round >= 18) turn(thing) = any_rotation(random);
        for (int tick = 0; tick < 900; ++tick) {
            app.tick();
            // With substeps of h, what free fall conserves is less than the energy by g h / 2 times the rising speed.
            const float energy =
                g * (place(thing).y - speed(thing).y / 480) +
                (glm::dot(speed(thing), speed(thing)) + 0.17F * glm::dot(body(thing).spin, body(thing).spin)) / 2;
            ASSERT_LT(energy, 1.01F * g * 5) << round << " at " << tick;
        }
        world.destroy(floor);
        world.destroy(thing);
    }
}

/// Ticks a heap of bodies, and returns the greatest speed that any has had.
float top_speed(App& app, int ticks) {
    float top = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        app.tick();
        app.world().query<const Velocity>().each([&](const Velocity& v) { top = std::max(top, glm::length(v.value)); });
    }
    return top;
}

TEST_F(Violence, ABatGivesTheSpeedThatItShould) {
    settings().gravity = vec3(0);
    const Entity ball = drop(with_surface(sphere(), 0, 1), {2, 0, 0});
    drop(box(), vec3(0), {5, 0, 0}, {.kinematic = true});
    run(1);
    EXPECT_TRUE(near(speed(ball), {10, 0, 0}, 1e-3F));
}

TEST(Overlaps, BodiesPartAtABoundedSpeedHoweverManyTheyAre) {
    for (const Collider& shape : {sphere(), box(), capsule()}) {
        for (const int count : {2, 10, support::sanitized ? 20 : 70}) {
            for (const float spacing : {0.0F, 0.5F}) {
                SCOPED_TRACE(detail::concat({static_cast<int>(shape.shape), " ", count, " ", spacing}));
                App app({.threads = 1});
                World& world = app.add_plugin(PhysicsPlugin{}).world();
                world.singleton<PhysicsSettings>().gravity = vec3(0);
                for (int i = 0; i < count; ++i)
                    world.spawn(shape, Body{}, Position{{spacing * static_cast<float>(i), 0, 0}});
                EXPECT_LT(top_speed(app, support::sanitized ? 30 : 360), 7);
                if (support::sanitized || (spacing > 0 && count > 10)) continue;
                EXPECT_LT(world.singleton<PhysicsStats>().deepest, 0.01F) << "they do part";
            }
        }
    }
}

TEST_F(Violence, AHeapInOnePlaceHasAFewContactsForEachBody) {
    constexpr int count = support::sanitized ? 300 : 3000;
    world.spawn(plane);
    for (int i = 0; i < count; ++i) drop(sphere(), {0, 0.5F, 0});
    for (int tick = 0; tick < 10; ++tick) {
        EXPECT_LT(top_speed(app, 1), 10);
        EXPECT_LT(stats().contacts, 4096 + 33 * count);
    }
}

TEST_F(Violence, AStackOfTinyThingsStands) {
    world.spawn(plane);
    settings().sleep = false;
    Random random(4);
    Entity top;
    vec3 start;
    for (int i = 0; i < 10; ++i) {
        start =
            random.in_box({-4e-4F, 0, -4e-4F}, {4e-4F, 0, 4e-4F}) + vec3(0, 0.01F + 0.02F * static_cast<float>(i), 0);
        top = drop(box(vec3(0.02F)), start, vec3(0), {.mass = 0.008F});
    }
    run(support::sanitized ? 1 : 20);
    EXPECT_TRUE(near(place(top), start, 0.002F));
}

TEST_F(Violence, ABodyBearsAThousandTimesItsMass) {
    world.spawn(plane);
    const Entity light = drop(box(), {0, 0.5F, 0});
    const Entity heavy = drop(box(), {0.02F, 1.5F, 0}, vec3(0), {.mass = 1000});
    const Entity hook = drop(sphere(), {9, 9, 0});
    const Entity weight = drop(sphere(), {9, 7, 0}, vec3(0), {.mass = 1000});
    world.spawn(Joint{.a = hook, .anchor_a = {0, 1, 0}, .anchor_b = {9, 10, 0}});
    world.spawn(Joint{.a = weight, .b = hook, .anchor_a = {0, 1, 0}, .anchor_b = {0, -1, 0}});
    run(4);
    EXPECT_TRUE(near(place(light), {0, 0.5F, 0}, 0.005F));
    EXPECT_TRUE(near(place(heavy), {0.02F, 1.5F, 0}, 0.01F));
    EXPECT_NEAR(place(weight).y, 7, 0.01F);
    EXPECT_TRUE(body(heavy).asleep());
}

}  // namespace
