#include "yard.hpp"

namespace {

using namespace shapes;

class Joined : public Yard {
protected:
    float angle_about_z(Entity entity) { return 2 * math::atan2(turn(entity).z, turn(entity).w); }
};

TEST_F(Joined, APendulumHasItsPeriod) {
    const Body weight{.may_sleep = false, .spin_damping = 0};
    const quat swing = math::angle_axis(0.1F, {0, 0, 1});
    for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::distance}) {
        const Entity bob = drop(sphere(), swing * vec3(0, -2, 0), vec3(0), weight);
        turn(bob) = swing;
        const bool on_string = kind == JointKind::distance;
        world.add(bob, Joint{.kind = kind, .a = bob, .anchor_a = {0, on_string ? 0 : 2, 0}});
        std::vector<float> crossings;
        for (int tick = 0; crossings.size() < 7 && tick < 900; ++tick) {
            const float before = place(bob).x;
            app.tick();
            ASSERT_NEAR(glm::length(place(bob)), 2, 1e-3F);
            if (before * place(bob).x < 0)
                crossings.push_back((static_cast<float>(tick) + before / (before - place(bob).x)) / 60);
        }
        const float length = on_string ? 2 : 2 + 0.1F / 2;
        EXPECT_NEAR((crossings.at(6) - crossings.at(0)) / 3, 2 * math::pi * std::sqrt(length / g), 0.005F);
        world.destroy(bob);
    }
}

TEST_F(Joined, ARopeIsSlackUntilItsLength) {
    const Entity ball = drop(sphere(), {0, -1, 0});
    const Entity rope = world.spawn(Joint{.kind = JointKind::distance, .a = ball, .high = 4});
    run(0.5F);
    EXPECT_NEAR(speed(ball).y, -g / 2, 1e-3F);
    run(2);
    EXPECT_NEAR(place(ball).y, -4, 1e-3F);
    EXPECT_TRUE(body(ball).asleep());
    world.destroy(rope);
    run(0.5F);
    EXPECT_NEAR(speed(ball).y, -g / 2, 1e-3F);
}

TEST_F(Joined, AHingeKeepsItsAxisAndItsLimits) {
    const Entity frame = world.spawn(Position{{0, 3, 0}}, Rotation{math::angle_axis(1, {1, 0, 0})});
    const Entity flap = drop(box({2, 0.2F, 1}), {1, 3, 0});
    world.spawn(
        Joint{.kind = JointKind::hinge, .a = flap, .b = frame, .anchor_a = {-1, 0, 0}, .low = -0.5F, .high = 0.25F});
    body(flap).angular_impulse = {1, 1, 0};
    run(2);
    EXPECT_NEAR(angle_about_z(flap), -0.5F, 2e-3F);
    EXPECT_TRUE(near(turn(flap) * vec3(0, 0, 1), {0, 0, 1}, 1e-3F));
    settings().gravity.y = g;
    run(2);
    EXPECT_NEAR(angle_about_z(flap), 0.25F, 2e-3F);
}

TEST_F(Joined, LimitsHoldOverTheirWholeRange) {
    for (const vec2 range :
         {vec2(-math::pi, math::pi), vec2(-3.1F, 3.13F), vec2(-math::pi, 0), vec2(3, math::pi), vec2(-0.1F, 0.1F)}) {
        for (const float motor_speed : {-60.0F, -2.0F, 2.0F, 60.0F}) {
            const Entity arm = drop(box({2, 0.2F, 0.2F}), {1, 0, 0}, vec3(0), {.gravity = 0});
            world.add(arm, Joint{.kind = JointKind::hinge,
                                 .a = arm,
                                 .anchor_a = {-1, 0, 0},
                                 .low = range.x,
                                 .high = range.y,
                                 .motor_speed = motor_speed,
                                 .motor_torque = 200});
            float angle = 0;
            for (int tick = 0; tick < 150; ++tick) {
                app.tick();
                angle += std::remainder(angle_about_z(arm) - angle, 2 * math::pi);
            }
            EXPECT_NEAR(angle, motor_speed < 0 ? range.x : range.y, 0.05F) << range.x << " " << motor_speed;
            world.destroy(arm);
        }
    }
}

TEST_F(Joined, EachKindHoldsTheSameInAnyLaneAndAmongAnyOthers) {
    const auto swing = [](int company, JointKind kind) {
        App own({.threads = 1});
        World& yard = own.add_plugin(PhysicsPlugin{}).world();
        Entity last;
        for (int i = 0; i <= company; ++i) {
            last = yard.spawn(Body{.inertia = {1, 2, 3}, .spin = {1, 2, 0}}, Position{{1, 0, 0}});
            Joint joint{.kind = kind, .a = last, .anchor_a = {-0.5F, 0.1F, 0}, .anchor_b = {0.5F, 0.1F, 0}};
            if (i < company && kind == JointKind::hinge)
                std::tie(joint.high, joint.motor_torque) = std::pair(0.1F, 3.0F);
            yard.add(last, joint);
        }
        for (int tick = 0; tick < 30; ++tick) own.tick();
        return yard.get<Position>(last).value;
    };
    for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::distance, JointKind::weld}) {
        for (const int company : {1, 7, 8}) EXPECT_EQ(swing(company, kind), swing(0, kind));
    }
}

TEST_F(Joined, AWeldHoldsABeamOut) {
    const Entity beam = drop(box({2, 0.5F, 0.5F}), {1, 0, 0});
    world.spawn(Joint{.kind = JointKind::weld, .a = beam, .anchor_a = {-1, 0, 0}});
    body(beam).angular_impulse = {0.1F, 1, 0};
    run(3);
    EXPECT_TRUE(near(place(beam), {1, 0, 0}, 0.01F));
    EXPECT_TRUE(near(turn(beam) * vec3(0, 1, 0), {0, 1, 0}, 0.01F));
}

TEST_F(Joined, WithAnotherEndItStartsAnew) {
    const Entity ball = drop(sphere(), {0, -1, 0});
    const Entity rod = world.spawn(Joint{.kind = JointKind::distance, .a = ball});
    run(1);
    EXPECT_EQ(world.get<Joint>(rod).high, 0);
    const Entity hook = world.spawn(Position{{0, 2, 0}});
    world.get<Joint>(rod).b = hook;
    run(1);
    EXPECT_NEAR(place(ball).y, -1, 1e-3F);
}

TEST_F(Joined, AMotorGivesItsTorqueUntilItHasItsSpeed) {
    const Entity wheel = world.spawn(Body{.inertia = vec3(2), .spin_damping = 0});
    world.spawn(Joint{.kind = JointKind::hinge, .a = wheel, .axis = {0, 3, 0}, .motor_speed = 5, .motor_torque = 4});
    run(1);
    EXPECT_TRUE(near(body(wheel).spin, {0, 2, 0}, 1e-3F));
    run(3);
    EXPECT_TRUE(near(body(wheel).spin, {0, 5, 0}, 1e-3F));
}

TEST_F(Joined, AChainHoldsTogetherAsItFalls) {
    for (const bool planar : {false, true}) {
        settings().planar = planar;
        std::vector<Entity> links;
        for (int i = 0; i < 20; ++i) {
            const Entity link = drop(box({0.6F, 0.2F, 0.2F}), {0.25F + 0.5F * static_cast<float>(i), 0, 0});
            world.add(link, Joint{.kind = i % 2 == 0 ? JointKind::ball : JointKind::hinge,
                                  .a = link,
                                  .b = i == 0 ? Entity() : links.back(),
                                  .anchor_a = {-0.25F, 0, 0},
                                  .anchor_b = {i == 0 ? 0 : 0.25F, 0, 0}});
            links.push_back(link);
        }
        float lowest = 0;
        for (int tick = 0; tick < 400; ++tick) {
            app.tick();
            lowest = std::min(lowest, place(links.back()).y);
            for (std::size_t i = 1; i < links.size(); ++i)
                ASSERT_LT(glm::distance(place(links[i]), place(links[i - 1])), 0.53F);
        }
        EXPECT_NEAR(lowest, -9.75F, 0.25F);
        for (const Entity link : links) world.destroy(link);
    }
}

TEST_F(Joined, EndsCollideOnlyIfAskedAndADeadEndLetsGo) {
    settings().gravity = vec3(0);
    const Entity a = drop(sphere(), vec3(0));
    const Entity b = drop(sphere(), {0.5F, 0, 0});
    const Entity rope = world.spawn(Joint{.kind = JointKind::distance, .a = a, .b = b, .high = 2});
    run(1);
    EXPECT_EQ(place(a), vec3(0));
    world.get<Joint>(rope).collide = true;
    run(1);
    EXPECT_GT(glm::distance(place(a), place(b)), 0.99F);
    world.destroy(b);
    speed(a) = {-9, 0, 0};
    run(1);
    EXPECT_EQ(speed(a), vec3(-9, 0, 0));
}

}  // namespace
