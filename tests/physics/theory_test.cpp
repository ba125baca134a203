// Motion against what mechanics predicts.

#include "yard.hpp"

namespace {

using namespace shapes;
using Theory = Yard;

TEST_F(Theory, FreeFall) {
    const Entity stone = world.spawn(Body{});
    const Entity thrown = drop(sphere(), {9, 0, 0}, {3, 10, 0}, {.mass = 50, .gravity = 0.5F});
    run(2);
    // Each substep moves at its final speed, which adds g t h / 2.
    EXPECT_TRUE(near(place(stone), {0, -g * 2 - g / 240, 0}, 1e-3F));
    EXPECT_TRUE(near(speed(stone), {0, -g * 2, 0}, 1e-3F));
    EXPECT_TRUE(near(place(thrown), {15, 20 - g - g / 480, 0}, 1e-3F));
}

TEST_F(Theory, ABounceReachesTheSquareOfTheRestitution) {
    world.spawn(plane);
    for (const Collider& shape : {sphere(), box()}) {
        for (const float restitution : {0.0F, 0.3F, 0.6F, 0.9F, 1.0F}) {
            for (const float height : {2.0F, 5.03F, 11.1F}) {
                const Entity ball = drop(with_surface(shape, 0.5F, restitution), {0, height + 0.5F, 0});
                run(std::sqrt(2 * height / g) + 0.05F);
                const float spin_after_bounce = glm::length(body(ball).spin);
                float top = 0;
                for (int tick = 0; tick < 100; ++tick, app.tick()) top = std::max(top, place(ball).y - 0.5F);
                EXPECT_NEAR(top, restitution * restitution * height, 0.015F * height) << restitution << " " << height;
                EXPECT_LT(restitution > 0 ? spin_after_bounce : glm::length(body(ball).spin), 0.05F);
                world.destroy(ball);
            }
        }
    }
}

TEST_F(Theory, ABoxHoldsOrSlidesOnASlope) {
    const Entity slope = world.spawn(with_surface(plane, 0.5F), Rotation{});
    settings().sleep = false;
    for (const float degrees : {10.0F, 25.0F, 28.0F, 40.0F}) {
        const float angle = math::radians(degrees);
        turn(slope) = math::angle_axis(0.7F, {0, 1, 0}) * math::angle_axis(-angle, {0, 0, 1});
        const vec3 start = turn(slope) * vec3(0, 0.25F, 0);
        const Entity crate = drop(box({1, 0.5F, 1}), start);
        turn(crate) = turn(slope);
        run(2);
        const float acceleration = std::max(g * (math::sin(angle) - 0.5F * math::cos(angle)), 0.0F);
        const vec3 downhill = turn(slope) * vec3(1, 0, 0);
        EXPECT_TRUE(near(speed(crate), downhill * (2 * acceleration), 0.005F + 0.01F * acceleration)) << degrees;
        EXPECT_TRUE(near(place(crate), start + downhill * (2 * acceleration), 0.005F + 0.05F * acceleration))
            << degrees;
        world.destroy(crate);
    }
}

TEST_F(Theory, ABallRollsDownAtFiveSevenths) {
    const quat tilt = math::angle_axis(-0.3F, {0, 0, 1});
    world.spawn(plane, Rotation{tilt});
    const Entity ball = drop(sphere(), tilt * vec3(0, 0.5F, 0), vec3(0), {.spin_damping = 0});
    run(3);
    const float expected = 3 * g * math::sin(0.3F) * 5 / 7;
    EXPECT_NEAR(glm::length(speed(ball)), expected, 0.005F * expected);
    EXPECT_NEAR(body(ball).spin.z, -expected / 0.5F, 0.01F * expected);
}

TEST_F(Theory, AnElasticHitSharesTheSpeedByMass) {
    settings().gravity = vec3(0);
    const Entity light = drop(with_surface(sphere(), 0, 1), {-3, 0, 0}, {4, 0, 0});
    const Entity heavy = drop(sphere(), vec3(0), vec3(0), {.mass = 3});
    run(1);
    EXPECT_TRUE(near(speed(light), {-2, 0, 0}, 1e-4F));
    EXPECT_TRUE(near(speed(heavy), {2, 0, 0}, 1e-4F));
}

TEST_F(Theory, ACrashKeepsMomentumAndGainsNoEnergy) {
    settings() = {.gravity = vec3(0), .sleep = false};
    Random random(7);
    for (int i = 0; i < 60; ++i) {
        const vec3 position = 2.0F * vec3(ivec3(i % 4, i / 4 % 4, i / 16)) - 3.0F;
        const float mass = random.uniform(0.5F, 8);
        const Entity entity = drop(with_surface(any_convex(random), 0.5F, 0.5F), position, vec3(1, 0, 0) - position,
                                   {.mass = mass, .inertia = vec3(mass / 5), .spin_damping = 0});
        turn(entity) = any_rotation(random);
        speed(entity) += glm::cross(vec3(0, 0.3F, 0), position);
    }
    const auto totals = [&] {
        std::tuple<vec3, vec3, float> sums{vec3(0), vec3(0), 0};
        world.query<const Body, const Position, const Velocity>().each(
            [&](const Body& b, const Position& p, const Velocity& v) {
                get<0>(sums) += b.mass * v.value;
                get<1>(sums) += b.mass * glm::cross(p.value, v.value) + b.inertia * b.spin;
                get<2>(sums) += b.mass * glm::dot(v.value, v.value) + glm::dot(b.inertia * b.spin, b.spin);
            });
        return sums;
    };
    const auto [momentum, angular, energy] = totals();
    run(2);
    EXPECT_TRUE(near(get<0>(totals()), momentum, 1e-4F * glm::length(momentum)));
    EXPECT_TRUE(near(get<1>(totals()), angular, 0.02F * glm::length(angular)));
    EXPECT_LT(get<2>(totals()), 0.5F * energy);
}

TEST_F(Theory, ForcesImpulsesAndDamping) {
    settings().gravity = vec3(0);
    const Entity pushed = drop(box({1, 2, 3}), vec3(0), vec3(0), {.mass = 2, .spin_damping = 0});
    const Entity struck = drop(capsule(0.5F, 3), {20, 0, 0}, vec3(0), {.mass = 4, .spin_damping = 0});
    const Entity damped =
        drop(sphere(), {40, 0, 0}, {0, 8, 0}, {.damping = 0.7F, .spin_damping = 2, .spin = {5, 0, 0}});
    const Entity steered = world.spawn(Body{.mass = 9}, Acceleration{{60, 0, 0}});
    body(struck).add_impulse({2, 0, 0}, {0, 1, 0});
    for (int tick = 0; tick < 60; ++tick, app.tick()) {
        body(pushed).add_force({0, 6, 0});
        body(pushed).torque.z += 1;
    }
    EXPECT_TRUE(near(speed(pushed), {0, 3, 0}, 1e-4F));
    EXPECT_TRUE(near(body(pushed).spin, {0, 0, 12.0F / (2 * 5)}, 1e-4F));
    EXPECT_TRUE(near(speed(struck), {0.5F, 0, 0}, 1e-6F));
    // 3 kg of cylinder, and two half balls of half a kilogram, whose centres are 1 3/16 from the middle.
    const float inertia = 3 * (0.0625F + 1.0F / 3) + 83.0F / 320 * 0.25F + 1.1875F * 1.1875F;
    EXPECT_TRUE(near(body(struck).spin, {0, 0, -2 / inertia}, 1e-4F));
    EXPECT_NEAR(speed(damped).y, 8 * std::exp(-0.7F), 0.01F);
    EXPECT_NEAR(body(damped).spin.x, 5 * std::exp(-2.0F), 0.01F);
    EXPECT_TRUE(near(speed(steered), {1, 0, 0}, 1e-5F));
}

TEST_F(Theory, ATumblingBoxKeepsItsAngularMomentum) {
    const vec3 inertia(1, 2, 3);
    const Entity brick = world.spawn(Body{.inertia = inertia, .spin_damping = 0, .spin = {0.1F, 2, 0.1F}});
    float most_flipped = 1;
    for (int tick = 0; tick < 300; ++tick) {
        app.tick();
        most_flipped = std::min(most_flipped, (turn(brick) * vec3(0, 1, 0)).y);
    }
    EXPECT_LT(most_flipped, -0.8F) << "a spin about the middle axis is unstable";
    EXPECT_TRUE(near(turn(brick) * (inertia * (body(brick).spin * turn(brick))), {0.1F, 4, 0.3F}, 0.2F));
}

}  // namespace
