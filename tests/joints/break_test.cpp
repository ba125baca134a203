#include <shoal/ecs/snapshot.hpp>

#include "rig.hpp"

namespace {

using namespace shapes;

class Breaking : public Rig {
protected:
    std::vector<JointBroken> events() {
        const auto read = reader.read();
        return {read.begin(), read.end()};
    }

    EventReader<JointBroken> reader{world};
};

TEST_F(Breaking, EachKindBearsAWeightUpToItsBreakForce) {
    for (const int substeps : {4, 16}) {
        settings().substeps = substeps;
        for (const Joint& with : {Joint{.anchor_a = y_axis},
                                  {.kind = JointKind::hinge, .anchor_a = y_axis},
                                  {.kind = JointKind::weld, .anchor_a = y_axis},
                                  {.kind = JointKind::slider, .anchor_a = y_axis},
                                  {.kind = JointKind::slider, .anchor_a = y_axis, .axis = y_axis, .high = 1},
                                  {.kind = JointKind::slider, .anchor_a = y_axis, .axis = y_axis, .motor_force = 99},
                                  {.kind = JointKind::distance},
                                  {.kind = JointKind::distance, .frequency = 5}}) {
            const Entity bob = tie(drop(sphere(), -y_axis, vec3(0), {.mass = 3}), with);
            run(1);
            joint(bob).break_force = 3.03F * g;
            run(1);
            EXPECT_TRUE(events().empty());
            EXPECT_TRUE(body(bob).asleep());
            joint(bob).break_force = 2.97F * g;
            run(1);
            const std::vector<JointBroken> broken = events();
            ASSERT_EQ(broken.size(), 1);
            EXPECT_EQ(std::tuple(broken[0].joint, broken[0].a, broken[0].b), std::tuple(bob, bob, Entity()));
            EXPECT_NEAR(broken[0].force, 3 * g, 0.3F);
            EXPECT_TRUE(joint(bob).broken);
            EXPECT_NEAR(speed(bob).y, -g * 59 / 60, 0.02F);
            world.destroy(bob);
        }
    }
}

TEST_F(Breaking, EachKindBearsALeverUpToItsBreakTorque) {
    for (const Joint& with : {Joint{.kind = JointKind::weld},
                              {.kind = JointKind::slider},
                              {.kind = JointKind::hinge, .axis = y_axis},
                              {.kind = JointKind::hinge, .high = 1},
                              {.axis = x_axis, .cone = 0.01F},
                              {.twist_high = 1},
                              {.motor_torque = 99, .servo = true}}) {
        const Entity beam = tie(drop(box({2, 1, 1}), x_axis), with);
        joint(beam).anchor_a = -x_axis;
        run(1);
        joint(beam).break_torque = 1.02F * g;
        run(1);
        EXPECT_TRUE(events().empty());
        joint(beam).break_torque = 0.98F * g;
        run(0.1F);
        const std::vector<JointBroken> broken = events();
        ASSERT_EQ(broken.size(), 1);
        EXPECT_NEAR(broken[0].torque, g, 0.15F);
        world.destroy(beam);
    }
}

TEST_F(Breaking, ABlowCountsAsItsImpulseOverTheTick) {
    for (const float blow : {0.9F, 1.1F}) {
        const Entity ball = tie(drop(sphere(), vec3(0), vec3(0), weightless()), {.break_force = 60});
        body(ball).add_impulse(x_axis * blow);
        run(0.2F);
        EXPECT_EQ(joint(ball).broken, blow > 1);
        world.destroy(ball);
    }
}

TEST_F(Breaking, EventsComeInTheOrderOfKeys) {
    std::vector<Entity> by_key(20);
    for (std::uint32_t i = 0; i < 20; ++i) {
        const vec3 at(2 * i, 0, 0);
        const Entity bob = by_key[i * 7 % 20] = drop(sphere(), at);
        tie(bob, {.kind = JointKind(i % 5), .anchor_b = at + y_axis, .break_force = 1});
        world.add(bob, SortKey{i * 7 % 20});
    }
    app.tick();
    EXPECT_TRUE(std::ranges::equal(events(), by_key, {}, &JointBroken::joint));
}

TEST_F(Breaking, ABrokenJointStaysBrokenLetsItsEndsCollideAndCanBeMended) {
    const Entity post = world.spawn(box());
    const Entity ball = tie(drop(sphere(), y_axis * 1.5F), {.b = post, .anchor_b = y_axis * 1.5F, .break_force = 1});
    Snapshot whole, broken;
    ASSERT_TRUE(whole.capture(world));
    app.tick();
    ASSERT_EQ(events().size(), 1);
    ASSERT_TRUE(broken.capture(world));
    run(2);
    const std::uint64_t hash = world.state_hash();
    EXPECT_NEAR(place(ball).y, 1, 0.01F);

    broken.restore(world);
    run(2);
    EXPECT_EQ(world.state_hash(), hash);
    whole.restore(world);
    app.tick();
    broken.restore(world);
    whole.restore(world);
    run(2 + 1.0F / 60);
    EXPECT_EQ(world.state_hash(), hash);

    std::tie(joint(ball).broken, joint(ball).break_force) = std::pair(false, 0.0F);
    run(1);
    EXPECT_NEAR(place(ball).y, 1.5F, 0.01F);
}

}  // namespace
