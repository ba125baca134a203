// Sliders, and the cone and twist limits of ball joints.

#include "rig.hpp"

namespace {

using namespace shapes;

class Limits : public Rig {};

TEST_F(Limits, ASliderRunsDownItsRailAsOnASlopeAndStopsAtItsEnd) {
    for (const bool planar : {false, true}) {
        settings().planar = planar;
        const vec3 rail = glm::normalize(vec3(2, 1, 0));
        const Entity cart = drop(box({1, 0.5F, 0.3F}), {0, -1, 0});
        tie(cart, {.kind = JointKind::slider, .anchor_a = {0, 1, 0}, .axis = {2, 1, 0}, .low = -3, .high = 1});
        body(cart).angular_impulse = {0.1F, 0.2F, 0.3F};
        run(1);
        EXPECT_TRUE(near(speed(cart), rail * (-g * rail.y), 0.01F));
        run(2);
        EXPECT_TRUE(near(place(cart), rail * -3.0F - y_axis, 3e-3F));
        EXPECT_LT(angle_between(turn(cart), no_rotation), 5e-3F);
        EXPECT_TRUE(body(cart).asleep());
        body(cart).gravity = -1;
        run(3);
        EXPECT_TRUE(near(place(cart), rail - y_axis, 3e-3F));
        world.destroy(cart);
    }
}

TEST_F(Limits, ASliderBetweenFreeBodiesStaysOnItsRailAndKeepsTheirMomentum) {
    const Entity rail = drop(box({4, 1, 1}), vec3(0), {0, 1, 0}, weightless(3));
    const Entity cart = drop(box(), x_axis, {0, -3, 0}, weightless());
    tie(cart, {.kind = JointKind::slider, .b = rail, .axis = x_axis, .low = -2, .high = 2});
    run(0.1F);
    for (int tick = 0; tick < 240; ++tick) {
        app.tick();
        const vec3 local = glm::conjugate(turn(rail)) * (place(cart) - place(rail));
        ASSERT_TRUE(near(local, {std::min(local.x, 2.0F), 0, 0}, 5e-3F));
        ASSERT_LT(angle_between(turn(rail), turn(cart)), 5e-3F);
    }
    EXPECT_NEAR(glm::distance(place(cart), place(rail)), 2, 5e-3F) << "it has been flung to the end";
    EXPECT_TRUE(near(3.0F * speed(rail) + speed(cart), vec3(0), 1e-3F));
    const float spin = 17.0F / 4 * body(rail).spin.z + body(cart).spin.z / 6;
    EXPECT_NEAR(spin + glm::cross(place(cart) - place(rail), speed(cart)).z, -3, 0.05F);
}

TEST_F(Limits, AConeHoldsALimbInEveryDirection) {
    Random random(1);
    for (const float cone : {0.05F, 0.6F, 1.5F, 2.5F}) {
        const Entity limb = drop(capsule(0.2F, 1), {0, 0.5F, 0}, vec3(0), {.damping = 1});
        tie(limb, {.anchor_a = {0, -0.5F, 0}, .axis = y_axis, .cone = cone});
        for (int push = 0; push < 4; ++push) {
            body(limb).add_impulse(random.direction() * 4.0F);
            for (int tick = 0; tick < 40; ++tick) {
                app.tick();
                ASSERT_LT(angle_between(turn(limb) * y_axis, y_axis), cone + 0.04F) << cone;
            }
        }
        run(3);
        EXPECT_NEAR(angle_between(turn(limb) * y_axis, y_axis), cone, 3e-3F);
        world.destroy(limb);
    }
}

TEST_F(Limits, InsideItsLimitsABallJointSwingsFreely) {
    const auto pendulum = [&](float x, Joint with) {
        with.anchor_a = y_axis;
        with.anchor_b = {x, 0, 0};
        return tie(drop(sphere(), {x, -1, 0}, {1, 0, 0.5F}), with);
    };
    const Entity free = pendulum(0, {});
    const Entity limited = pendulum(4, {.axis = y_axis, .cone = 1, .twist_low = -1, .twist_high = 1});
    run(2);
    EXPECT_TRUE(near(place(limited), place(free) + 4.0F * x_axis, 1e-4F));
}

TEST_F(Limits, AConeMayLieAboutAnotherAxisThanTheLimbStartsOn) {
    const Entity trunk = world.spawn(Position{}, Rotation{math::angle_axis(math::pi / 2, z_axis)});
    const Entity limb = drop(capsule(0.2F, 1), {0, 0.5F, 0}, vec3(0), {.damping = 2});
    // The trunk's y axis is the world's -x, so the limb starts a right angle from the middle and can fall to 1.8.
    tie(limb, {.b = trunk,
               .anchor_a = {0, -0.5F, 0},
               .axis = y_axis,
               .cone = 1.8F,
               .cone_axis = y_axis,
               .twist_low = -0.1F,
               .twist_high = 0.1F});
    speed(limb).x = 0.5F;
    run(3);
    EXPECT_NEAR(angle_about(limb, z_axis), math::pi / 2 - 1.8F, 3e-3F);
}

TEST_F(Limits, TwistLimitsHoldAtAnySwing) {
    for (const float swing : {0.0F, 1.0F, 2.0F}) {
        for (const vec2 range : {vec2(-0.3F, 0.8F), vec2(-3.1F, 3.1F)}) {
            const Entity limb = drop(box(), vec3(0), vec3(0), {.spin_damping = 3});
            tie(limb, {.axis = y_axis, .twist_low = range.x, .twist_high = range.y});
            app.tick();
            turn(limb) = math::angle_axis(swing, x_axis);
            for (const float way : {1.0F, -1.0F}) {
                for (int tick = 0; tick < 150; ++tick) {
                    // The gradient of the twist, along which a torque only twists.
                    body(limb).torque = glm::normalize(turn(limb) * y_axis + y_axis) * (tick < 120 ? 2 * way : way / 9);
                    app.tick();
                }
                EXPECT_NEAR(angle_about(limb, y_axis), way > 0 ? range.y : range.x, 0.01F) << swing;
            }
            world.destroy(limb);
        }
    }
}

TEST_F(Limits, InAPlaneAConeIsARangeOfAngles) {
    settings().planar = true;
    const Entity limb = drop(capsule(0.2F, 1), {0, 0.5F, 0}, {-1, 0, 0});
    tie(limb, {.anchor_a = {0, -0.5F, 0}, .axis = y_axis, .cone = 1, .twist_low = 0.2F, .twist_high = 0.3F});
    run(3);
    EXPECT_LT(angle_between(turn(limb), math::angle_axis(1, z_axis)), 3e-3F);
    EXPECT_TRUE(body(limb).asleep());
}

TEST_F(Limits, RagdollsTumbleWithinThemAndFallAsleep) {
    world.spawn(plane);
    Random random(8);
    std::vector<std::pair<Entity, Entity>> shoulders;
    for (int i = 0; i < 8; ++i) {
        const vec3 middle(5 * i, 2, 0);
        const Entity trunk = drop(capsule(0.15F, 0.7F), middle, random.direction(), {.mass = 30});
        body(trunk).spin = random.direction() * 20.0F;
        for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
            const vec3 socket(0.1F * corner.x, 0.35F * corner.y, 0), half(0, 0.2F * corner.y, 0);
            const Entity upper = drop(capsule(0.06F, 0.4F), middle + socket + half, vec3(0), {.mass = 4});
            const Entity lower = drop(capsule(0.05F, 0.4F), middle + socket + 3.0F * half, vec3(0), {.mass = 3});
            tie(upper, {.b = trunk,
                        .anchor_a = -half,
                        .anchor_b = socket,
                        .axis = y_axis,
                        .motor_torque = 0.5F,
                        .cone = 1,
                        .twist_low = -0.4F,
                        .twist_high = 0.4F});
            tie(lower, {.kind = JointKind::hinge,
                        .b = upper,
                        .anchor_a = -half,
                        .anchor_b = half,
                        .high = 2,
                        .motor_torque = 0.5F});
            shoulders.emplace_back(trunk, upper);
        }
    }
    for (int tick = 0; tick < 420; ++tick) {
        app.tick();
        for (const auto& [trunk, upper] : shoulders)
            ASSERT_LT(angle_between(turn(trunk) * y_axis, turn(upper) * y_axis), 1.15F) << tick;
    }
    EXPECT_EQ(stats().awake, 0);
}

TEST_F(Limits, DebugDrawingShowsThemUntilTheJointBreaks) {
    const Entity limb = tie(drop(sphere(), vec3(0)), {.axis = y_axis, .cone = 0.5F});
    tie(drop(sphere(), 5.0F * x_axis), {.kind = JointKind::slider, .axis = x_axis, .low = 4, .high = 7});
    app.tick();
    const auto count = [&](const auto& fits) {
        DebugDraw draw;
        draw.enabled = true;
        draw_contacts(world, draw);
        std::vector<DebugDraw::Line> lines;
        draw.take(lines);
        return std::ranges::count_if(lines, fits);
    };
    const auto is_on_rim = [](const DebugDraw::Line& line) {
        return std::abs(angle_between(line.to, y_axis) - 0.5F) < 1e-3F;
    };
    EXPECT_GT(count(is_on_rim), 10);
    EXPECT_EQ(count([](const DebugDraw::Line& line) { return line.from.x == 4 && line.to.x == 7; }), 1);
    joint(limb).broken = true;
    EXPECT_EQ(count(is_on_rim), 0);
}

}  // namespace
