#include "yard.hpp"

namespace {

using namespace shapes;
using Refusal = Yard;

TEST_F(Refusal, AWrongValueKeepsItsEntityOutAndNamesIt) {
    constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const Entity floor = world.spawn(plane);
    const Entity witness = drop(box(), {0, 0.5F, 0});
    const auto expect_refused = [&](std::string_view cause, const auto&... components) {
        SCOPED_TRACE(cause);
        const Entity entity = drop(sphere(), {0, 0.7F, 0});
        (world.add(entity, components), ...);
        run(0.1F);
        const std::string name = detail::concat({"entity ", entity.index, ":", entity.generation, ": "});
        EXPECT_ERROR(check_physics(world), name, cause);
        EXPECT_TRUE(support::mentions(stats().problem, {name, cause}));
        EXPECT_TRUE(near(place(witness), {0, 0.5F, 0}, 1e-3F));
        world.destroy(entity);
    };
    expect_refused("Body: mass must be from 1e-09 to 1000000000, not -1", Body{.mass = -1});
    expect_refused("mass", Body{.mass = 0});
    expect_refused("inertia", Body{.inertia = {1, 0, 1}});
    expect_refused("spin", Body{.spin = {infinity, 0, 0}});
    expect_refused("Collider: radius", sphere(0));
    expect_refused("size", box({1, 0, 1}));
    expect_refused("height", capsule(1, 1));
    expect_refused("restitution", with_surface(sphere(), 0, 2));
    expect_refused("Position", Position{{0, no_number, 0}});
    expect_refused("Velocity", Velocity{{infinity, 0, 0}});
    expect_refused("Rotation", Rotation{{0, 0, 0, 0}});
    expect_refused("Scale", Scale{{1, 0, 1}});
    expect_refused("cannot be dynamic", plane);
    expect_refused("needs a CollisionMesh", mesh, Body{.kinematic = true});
    expect_refused("indices[2] is 7", mesh, Body{.kinematic = true}, CollisionMesh{{vec3(0), vec3(1)}, {0, 1, 7}});
    expect_refused("Joint: high", Position{vec3(9)},
                   Joint{.kind = JointKind::distance, .a = witness, .low = 2, .high = 1});
    expect_refused("axis", Position{vec3(9)}, Joint{.kind = JointKind::hinge, .a = witness, .axis = vec3(0)});
    expect_refused("the same entity", Position{vec3(9)}, Joint{.a = witness, .b = witness});
    app.tick();
    EXPECT_EQ(stats().problem, "");
    EXPECT_TRUE(check_physics(world));

    ASSERT_TRUE(world.set_parent(witness, floor));
    EXPECT_ERROR(check_physics(world), "cannot have a parent");
}

TEST_F(Refusal, ASweptColliderNeedsAFiniteVelocity) {
    const Entity arrow = world.spawn(Collider{.swept = true}, Velocity{});
    app.tick();
    speed(arrow).x = NAN;
    app.tick();
    EXPECT_TRUE(support::mentions(stats().problem, {"entity 0:1", "Velocity"}));
    EXPECT_FALSE(Space(world).nearest(vec3(0)));
}

TEST_F(Refusal, AWrongPushCostsOneTick) {
    const Entity ball = drop(sphere(), vec3(0));
    body(ball).add_force(vec3(NAN));
    world.add(ball, Acceleration{vec3(INFINITY)});
    app.tick();
    EXPECT_TRUE(support::mentions(stats().problem, {"entity 0:1", "Acceleration"}));
    EXPECT_EQ(place(ball), vec3(0));
    app.tick();
    EXPECT_EQ(stats().problem, "");
    EXPECT_LT(place(ball).y, 0);
}

TEST_F(Refusal, WhatFallsForEverStaysValid) {
    const Entity ball = drop(sphere(), {0, -0.99999e9F, 0}, {0, -1e6F, 0});
    run(0.1F);
    EXPECT_EQ(place(ball).y, -1e9F);
    EXPECT_TRUE(check_physics(world));
}

TEST_F(Refusal, AJointOutlivesAnOverflow) {
    const Entity flap = drop(box(), {1, 0, 0}, vec3(0), {.mass = 1e-9F});
    world.add(flap, Joint{.kind = JointKind::hinge, .a = flap, .anchor_a = {-1, 0, 0}, .low = -1, .high = 1});
    app.tick();
    world.get<Joint>(flap).memory.at_low = 9e17F;
    run(0.1F);
    EXPECT_TRUE(check_physics(world));
}

TEST_F(Refusal, TheMostExtremeValuesSpreadNoNaN) {
    world.spawn(plane);
    Random random(11);
    const auto extreme = [&](float least, float most) { return std::array{least, 1.0F, most}[random.below(3)]; };
    Entity last;
    for (int i = 0; i < 60; ++i) {
        const Entity entity =
            drop(any_convex(random), vec3(0), random.direction() * extreme(0, 9e8F), {.mass = extreme(1e-9F, 1e9F)});
        world.add(entity, Scale{{extreme(1e-6F, 1e6F), extreme(1e-6F, 1e6F), 1}});
        body(entity).angular_impulse = random.direction() * extreme(0, 9e8F);
        if (i % 3 == 0)
            world.add(entity,
                      Joint{.kind = JointKind(i / 3 % 4), .a = entity, .b = last, .anchor_a = vec3(extreme(0, 1e6F))});
        last = entity;
    }
    run(0.5F);
    world.query<const Body, const Position, const Rotation, const Velocity>().each(
        [](const Body& b, const Position& p, const Rotation& r, const Velocity& v) {
            EXPECT_TRUE(std::isfinite(glm::length(b.spin) + glm::length(p.value) + glm::length(r.value) +
                                      glm::length(v.value)));
        });
}

TEST_F(Refusal, WrongSettingsStopTheStep) {
    const Entity ball = drop(sphere(), vec3(0));
    settings().substeps = 0;
    app.tick();
    EXPECT_EQ(stats().problem, "PhysicsSettings: substeps must be from 1 to 64, not 0");
    EXPECT_EQ(place(ball), vec3(0));
}

}  // namespace
