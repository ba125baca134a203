// What becomes of each field of a joint: when it is edited, wrong, ignored or extreme.

#include "rig.hpp"

namespace {

using namespace shapes;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

class Fields : public Rig {
protected:
    void TearDown() override {}

    support::Warnings warnings;
};

TEST_F(Fields, AnEditOfAnyWakesTheBodies) {
    const Entity bob = tie(drop(sphere(), vec3(0)), {.motor_torque = 1, .cone = 1, .servo = true, .frequency = 1});
    using Edit = void (*)(Joint&);
    int number = 0;
    for (const Edit edit :
         std::initializer_list<Edit>{[](Joint& j) { j.cone = 2; }, [](Joint& j) { j.cone_axis = {0, 1, 9}; },
                                     [](Joint& j) { j.twist_low = -1; }, [](Joint& j) { j.twist_high = 1; },
                                     [](Joint& j) { j.motor_force = 1; }, [](Joint& j) { j.motor_speed = 1; },
                                     [](Joint& j) { j.servo = false; }, [](Joint& j) { j.frequency = 2; },
                                     [](Joint& j) { j.damping_ratio = 2; }, [](Joint& j) { j.target = 1; },
                                     [](Joint& j) { j.target_rotation = math::angle_axis(0.01F, x_axis); },
                                     [](Joint& j) { j.break_force = 99; }, [](Joint& j) { j.break_torque = 99; },
                                     [](Joint& j) { j.broken = true; }}) {
        run(1);
        ASSERT_TRUE(body(bob).asleep()) << number;
        edit(joint(bob));
        app.tick();
        EXPECT_FALSE(body(bob).asleep()) << number++;
    }
}

TEST_F(Fields, AWrongOneIsNamedAndItsJointLeftOut) {
    for (const auto& [with, field] : {std::pair(Joint{.cone = 4}, "cone must"),
                                      {{.axis = vec3(0), .cone = 1}, "axis"},
                                      {{.cone = 1, .cone_axis = vec3(not_a_number)}, "cone_axis"},
                                      {{.twist_low = 1, .twist_high = -1}, "twist_high"},
                                      {{.target_rotation = {0, 0, 0, 0}}, "target_rotation"},
                                      {{.motor_speed = -1, .motor_torque = 1, .servo = true}, "motor_speed"},
                                      {{.frequency = -1}, "frequency"},
                                      {{.damping_ratio = not_a_number}, "damping_ratio"},
                                      {{.break_force = -1}, "break_force"},
                                      {{.break_torque = not_a_number}, "break_torque"},
                                      {{.kind = JointKind::hinge, .frequency = 1, .target = 4}, "target"},
                                      {{.kind = JointKind::distance, .frequency = 1, .target = -1}, "target"},
                                      {{.kind = JointKind::slider, .low = 1}, "high"},
                                      {{.kind = JointKind::slider, .motor_force = -1}, "motor_force"},
                                      {{.kind = JointKind(5)}, "kind"}}) {
        const Entity bob = tie(drop(sphere(), vec3(0)), with);
        app.tick();
        EXPECT_TRUE(support::mentions(stats().problem, {"Joint: ", field, "must"}));
        EXPECT_NEAR(speed(bob).y, -g / 60, 1e-4F) << field;
        world.destroy(bob);
    }
}

TEST_F(Fields, AnIgnoredOneIsReportedAndItsJointHolds) {
    for (const auto& [with, field] : {std::pair(Joint{.kind = JointKind::hinge, .cone = 1}, "cone, twist_low"),
                                      {{.cone_axis = y_axis}, "cone_axis"},
                                      {{.motor_torque = 1}, "motor_torque"},
                                      {{.motor_speed = 1, .motor_torque = 1, .cone = 1}, "motor_speed"},
                                      {{.kind = JointKind::hinge, .motor_force = 1}, "motor_force"},
                                      {{.kind = JointKind::slider, .motor_torque = 1}, "motor_torque"},
                                      {{.kind = JointKind::hinge, .servo = true}, "servo"},
                                      {{.kind = JointKind::weld, .frequency = 1}, "frequency"},
                                      {{.damping_ratio = 0.5F}, "damping_ratio"},
                                      {{.kind = JointKind::hinge, .target = 1}, "target"},
                                      {{.frequency = 1, .target = 1}, "target"},
                                      {{.target_rotation = {0, 1, 0, 0}}, "target_rotation"},
                                      {{.kind = JointKind::distance, .break_torque = 1}, "break_torque"}}) {
        const Entity bob = tie(drop(sphere(), vec3(0)), with);
        run(0.2F);
        EXPECT_TRUE(support::mentions(stats().problem, {"Joint: ", field, "ignored"}));
        EXPECT_NEAR(place(bob).y, 0, 0.01F) << field;
        world.destroy(bob);
    }
}

TEST_F(Fields, TheMostExtremeOnesSpreadNoNaN) {
    Random random(3);
    const auto extreme = [&](float least, float most) { return std::array{least, 1.0F, most}[random.below(3)]; };
    Entity last;
    for (std::uint32_t i = 0; i < 400; ++i) {
        const Entity entity = world.spawn(Body{.mass = extreme(1e-9F, 1e9F), .turns = i % 7 != 0});
        body(entity).inertia = {extreme(1e-9F, 1e9F), extreme(1e-9F, 1e9F), 1};
        body(entity).angular_impulse = random.direction() * extreme(0, 9e8F);
        last = tie(entity, {.kind = JointKind(i % 5),
                            .b = i % 3 == 0 ? Entity() : last,
                            .anchor_a = vec3(extreme(0, 1e6F)),
                            .axis = vec3(extreme(1e-6F, 5e5F)),
                            .high = extreme(0, 3.1416F),
                            .motor_speed = extreme(0, 1e9F),
                            .motor_torque = extreme(0, 1e9F),
                            .cone = extreme(1e-30F, 3.1416F),
                            .cone_axis = -vec3(extreme(0, 5e5F)),
                            .twist_high = extreme(0, 3.1416F),
                            .motor_force = extreme(0, 1e9F),
                            .servo = i % 2 == 0,
                            .frequency = extreme(1e-3F, 1e3F),
                            .damping_ratio = extreme(0, 1e3F),
                            .target = extreme(0, 3.1416F),
                            .break_force = i % 4 == 0 ? 1e18F : 0});
    }
    for (const bool planar : {false, true}) {
        settings().planar = planar;
        run(0.5F);
        world.query<const Body, const Joint>().each([&](Entity entity, const Body& own, const Joint& with) {
            for (const Status& status : {own.shoal_validate(world, entity), with.shoal_validate(world, entity)})
                ASSERT_TRUE(status) << entity.index << ": " << status.error().message;
        });
    }
}

}  // namespace
