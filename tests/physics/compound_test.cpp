// Compound bodies: the colliders of a body's descendants are its parts.

#include "yard.hpp"

namespace {

using namespace shapes;

Collider dense(Collider collider, float density) {
    collider.density = density;
    return collider;
}

class Compound : public Yard {
protected:
    Entity assemble(vec3 position, const Body& body = {}) {
        return world.spawn(body, Position{position}, Rotation{}, Velocity{});
    }

    Entity add_part(Entity parent, const Collider& collider, vec3 position, quat rotation = no_rotation) {
        const Entity part = world.spawn(collider, Position{position}, Rotation{rotation});
        EXPECT_TRUE(world.set_parent(part, parent));
        return part;
    }

    /// A top on four legs, with its origin on the floor.
    Entity table(vec3 position) {
        const Entity whole = assemble(position, {.mass = 20});
        add_part(whole, box({2, 0.2F, 2}), {0, 1.1F, 0});
        for (int i = 0; i < 4; ++i)
            legs.push_back(add_part(whole, cylinder(0.1F, 1), {i % 2 == 0 ? 0.8F : -0.8F, 0.5F, i < 2 ? 0.8F : -0.8F}));
        return whole;
    }

    std::vector<Entity> legs;
};

TEST_F(Compound, MassAndCentreFollowFromTheParts) {
    const Entity hammer = assemble({5, 0, 0}, {.mass = 0, .gravity = 0});
    add_part(hammer, dense(box(), 3), {4, 0, 0});
    const Entity joint = add_part(hammer, dense(box({1, 2, 1}), 0.5F), {0, 0, 0});
    add_part(joint, {.radius = 9, .trigger = true, .density = 100}, {0, 7, 0});
    body(hammer).add_impulse({0, 8, 0});
    app.tick();
    EXPECT_FLOAT_EQ(body(hammer).total_mass(), 4);
    EXPECT_TRUE(near(speed(hammer), {0, 2, 0}, 1e-6F));
    EXPECT_TRUE(near(body(hammer).center_of_mass(place(hammer), turn(hammer)), {8, 2.0F / 60, 0}, 1e-5F));
    EXPECT_EQ(body(hammer).spin, vec3(0));
}

TEST_F(Compound, AGivenMassOrInertiaWins) {
    const Entity whole = assemble(vec3(0), {.mass = 1, .inertia = vec3(4), .gravity = 0, .spin_damping = 0});
    for (const float x : {1.0F, 3.0F}) add_part(whole, dense(box(), 1000), {x, 0, 0});
    body(whole).add_impulse({0, 2, 0}, {1, 0, 0});
    app.tick();
    EXPECT_TRUE(near(speed(whole), {0, 2, 0}, 1e-6F));
    EXPECT_TRUE(near(body(whole).spin, {0, 0, 0.5F}, 1e-6F));
    EXPECT_TRUE(near(body(whole).center_of_mass(vec3(0), no_rotation), {2, 0, 0}, 1e-6F));
}

TEST_F(Compound, AMassOfZeroNeedsADensity) {
    const Entity whole = assemble(vec3(0), {.mass = 0});
    const Entity part = add_part(whole, box(), vec3(0));
    app.tick();
    EXPECT_NE(stats().problem.find("must have a density"), std::string::npos);
    world.add(part, dense(box(), 2));
    app.tick();
    EXPECT_EQ(stats().problem, "");
    EXPECT_LT(speed(whole).y, 0);
}

// The reference is a sum over a grid of points, which asks a Space whether each is inside.
TEST_F(Compound, InertiaAgreesWithAPlainSum) {
    Random random(1);
    for (int round = 0; round < (support::sanitized ? 1 : 4); ++round) {
        const Entity whole = assemble(vec3(0), {.mass = 0, .gravity = 0, .spin_damping = 0});
        turn(whole) = any_rotation(random);
        const std::array colliders{sphere(), capsule(0.3F, 1.2F), box({1, 0.4F, 0.7F}), cylinder(0.4F, 0.9F), hull};
        std::vector<Entity> parts;
        for (std::size_t i = 0; i < colliders.size(); ++i) {
            parts.push_back(add_part(whole, dense(colliders[i], random.uniform(1, 3)),
                                     vec3(ivec3(i & 1, i >> 1 & 1, i >> 2)) * 2.0F, any_rotation(random)));
        }
        world.add(parts.back(), rock(random));
        world.add(parts.back(), Scale{{1, 0.6F, -1.2F}});

        const Space space(world);
        constexpr double cell = 0.04;
        double mass = 0;
        glm::dvec3 first(0);
        glm::dmat3 second(0);
        for (const Entity part : parts) {
            for (int i = 0; i < 40 * 40 * 40; ++i) {
                const vec3 point = turn(whole) * place(part) + (vec3(ivec3(i, i / 40, i / 1600) % 40) - 19.5F) * 0.04F;
                if (space.nearest(point, {.reach = 0}).entity != part) continue;
                const double weight = world.get<Collider>(part).density * cell * cell * cell;
                mass += weight;
                first += glm::dvec3(point) * weight;
                second += glm::outerProduct(glm::dvec3(point), glm::dvec3(point)) * weight;
            }
        }
        second -= glm::outerProduct(first, first) / mass;
        const mat3 inertia(glm::dmat3(second[0][0] + second[1][1] + second[2][2]) - second);

        const vec3 twist = random.direction() * 0.01F;
        body(whole).angular_impulse = twist;
        app.tick();
        EXPECT_NEAR(body(whole).total_mass() / mass, 1, 0.01);
        EXPECT_TRUE(near(body(whole).center_of_mass(place(whole), turn(whole)), first / mass, 0.01F));
        EXPECT_TRUE(near(inertia * body(whole).spin, twist, 2e-4F));
        world.destroy(whole);
    }
}

TEST_F(Compound, ItTurnsAboutItsCentreWhilePositionStaysTheOrigin) {
    const Entity whole = assemble(vec3(0), {.gravity = 0, .spin_damping = 0, .spin = {0, math::pi, 0}});
    add_part(whole, sphere(), {2, 0, 0});
    run(1);
    EXPECT_TRUE(near(place(whole), {4, 0, 0}, 1e-3F));
    EXPECT_EQ(speed(whole), vec3(0));
}

TEST_F(Compound, ATableBearsACrateSleepsAndTipsWhenItsLegsGo) {
    world.spawn(plane);
    const Entity whole = table({0, 0.02F, 0});
    const Entity crate = drop(box(vec3(0.5F)), {0, 2, 0});
    run(2);
    EXPECT_TRUE(near(place(whole), vec3(0), 0.01F));
    EXPECT_TRUE(near(place(crate), {0, 1.45F, 0}, 0.01F));
    ASSERT_EQ(stats().awake, 0);
    EXPECT_EQ(Space(world).cast_ray({{0, 0.5F, 0}, {0, 1, 0}}, {.except = whole}).entity, crate);

    world.destroy(legs[0]);
    world.destroy(legs[1]);
    app.tick();
    EXPECT_EQ(stats().awake, 2);
    run(2);
    EXPECT_LT((turn(whole) * vec3(0, 1, 0)).y, 0.9F);
}

TEST_F(Compound, ABlowOnAPartWakesAndMovesTheWhole) {
    world.spawn(plane);
    const Entity whole = table(vec3(0));
    run(1);
    ASSERT_TRUE(body(whole).asleep());
    drop({.radius = 0.3F, .events = true}, {3, 0.5F, 0.8F}, {-20, 0, 0}, {.mass = 5, .gravity = 0});
    Listener listener(app);
    std::vector<Collision> events;
    while (events.empty()) events = listener.tick();
    EXPECT_EQ(events[0].a, legs[0]);
    EXPECT_LT(speed(whole).x, -1);
}

TEST_F(Compound, AJointHoldsTheOriginAndTheCentreHangsBelow) {
    const Entity whole = assemble(vec3(0), {.damping = 3, .spin_damping = 3});
    add_part(whole, box(), {2, 0, 0});
    world.spawn(Joint{.a = whole});
    run(8);
    EXPECT_TRUE(near(place(whole), vec3(0), 2e-3F));
    EXPECT_TRUE(near(turn(whole) * vec3(2, 0, 0), {0, -2, 0}, 0.06F));
}

TEST_F(Compound, AJointOnAPartHoldsTheBody) {
    const Entity whole = assemble(vec3(0), {.damping = 3, .spin_damping = 3});
    add_part(whole, box(), {0, 0, 0});
    const Entity hook = add_part(whole, box(), {4, 0, 0}, math::angle_axis(math::pi / 2, {0, 0, 1}));
    world.spawn(Joint{.a = hook, .anchor_a = {0, -1, 0}, .anchor_b = {5, 0, 0}});
    run(12);
    EXPECT_TRUE(near(place(whole), {5, -5, 0}, 0.1F));
    EXPECT_TRUE(body(whole).asleep());
    ASSERT_TRUE(world.set_parent(hook, {}));
    run(1);
    EXPECT_LT(place(whole).y, -6);
}

TEST_F(Compound, WhatIsLeftOfASpinningOneKeepsItsSpeed) {
    const Entity whole = assemble(vec3(0), {.gravity = 0, .spin_damping = 0, .spin = {0, 2, 0}});
    add_part(whole, sphere(), {2, 0, 0});
    const Entity other = add_part(whole, sphere(), {-2, 0, 0});
    app.tick();
    const vec3 expected = glm::cross(body(whole).spin, turn(whole) * vec3(2, 0, 0));
    world.destroy(other);
    app.tick();
    EXPECT_TRUE(near(speed(whole), expected, 1e-4F));
}

TEST_F(Compound, ACharacterPushesOneAndWeighsOnItsCentre) {
    world.spawn(plane);
    const Entity crate = assemble({-5, 0.5F, 0}, {.mass = 0});
    add_part(crate, dense(box(), 50), {7, 0, 0});
    world.spawn(CharacterController{.walk = {2, 0, 0}}, Position{{0, 1.02F, 0}});
    const Entity stool = assemble({-5, 0.5F, 9}, {.mass = 0});
    add_part(stool, dense(box(), 20), {5, 0, 0});
    world.spawn(CharacterController{}, Position{{0, 2.05F, 9}});
    for (int tick = 0; tick < 120; ++tick) {
        app.tick();
        ASSERT_EQ(stats().problem, "");
    }
    EXPECT_GT(place(crate).x, -4);
    EXPECT_TRUE(near(place(stool), {-5, 0.5F, 9}, 0.01F));
}

TEST_F(Compound, ThePartsOfAKinematicBodyCarryThings) {
    const Entity lift = assemble(vec3(0), {.kinematic = true});
    speed(lift) = {1, 0.5F, 0};
    add_part(lift, box({4, 1, 4}), {10, -0.5F, 0});
    world.add(add_part(lift, mesh, {-10, 0, 0}), terrain(4, [](float, float) { return 0.0F; }));
    const std::array crates{drop(box(), {10, 0.5F, 0}, speed(lift)), drop(box(), {-10, 0.5F, 0}, speed(lift))};
    run(4);
    EXPECT_TRUE(near(place(crates[0]), {14, 2.5F, 0}, 0.02F));
    EXPECT_TRUE(near(place(crates[1]), {-6, 2.5F, 0}, 0.02F));
}

TEST_F(Compound, NoPartOfAFastOneTunnels) {
    world.spawn(box({0.02F, 400, 400}), Position{{10, 0, 0}});
    Random random(2);
    std::vector<Entity> parts;
    for (int i = 0; i < 20; ++i) {
        const Entity whole = assemble({0, i * 8 - 80, 0}, {.gravity = 0, .spin = random.direction() * 20.0F});
        speed(whole).x = random.uniform(20, 300);
        for (const float side : {-1.0F, 1.0F}) parts.push_back(add_part(whole, sphere(0.15F), {0, 1, side}));
    }
    run(1);
    for (const Entity part : parts) {
        const Entity whole = world.get<Parent>(part).entity;
        EXPECT_LT((place(whole) + turn(whole) * place(part)).x, 10);
    }
}

}  // namespace
