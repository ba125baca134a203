// Springs and motors against theory.

#include "rig.hpp"

namespace {

using namespace shapes;

constexpr std::array driven_kinds{JointKind::distance, JointKind::slider, JointKind::hinge, JointKind::ball};

class Drives : public Rig {
protected:
    /// An arm on a joint whose coordinate is 0, and its target `target`. It slides along x, or turns about z.
    Entity arm_on(Joint with, float target, float mass = 1) {
        const Entity arm = drop(box({1, 0.4F, 0.4F}), x_axis, vec3(0), weightless(mass));
        if (with.kind == JointKind::slider) std::tie(with.axis, with.anchor_b) = std::pair(x_axis, x_axis);
        if (turns(with)) with.anchor_a = -x_axis;
        aim(with, target);
        return tie(arm, with);
    }

    static bool turns(const Joint& of) { return of.kind == JointKind::hinge || of.kind == JointKind::ball; }

    static void aim(Joint& of, float target) {
        if (of.kind == JointKind::ball) {
            of.target_rotation = math::angle_axis(target, z_axis);
        } else {
            of.target = of.kind == JointKind::distance ? 1 + target : target;
        }
    }

    static Joint servo(JointKind kind, float strength, float top_speed = 0) {
        Joint with{.kind = kind, .motor_speed = top_speed, .servo = true};
        (kind == JointKind::slider ? with.motor_force : with.motor_torque) = strength;
        return with;
    }

    float coordinate(Entity arm) {
        return turns(world.get<const Joint>(arm)) ? angle_about(arm, z_axis) : place(arm).x - 1;
    }
};

TEST_F(Drives, ASpringHasItsPeriodAndItsDampingWhateverTheMass) {
    settings().sleep = false;
    for (const JointKind kind : driven_kinds) {
        for (const auto& [frequency, ratio, mass] : {std::tuple(1.0F, 0.1F, 0.01F), {2.0F, 0.2F, 500.0F}}) {
            settings().planar = mass > 1;
            const Entity arm = arm_on({.kind = kind, .frequency = frequency, .damping_ratio = ratio}, 0.3F, mass);
            std::vector<float> crossings;
            std::array<float, 4> peaks{};
            for (int tick = 0; crossings.size() < 4 && tick < 300; ++tick) {
                const float before = coordinate(arm) - 0.3F;
                app.tick();
                const float after = coordinate(arm) - 0.3F;
                peaks[crossings.size()] = std::max(peaks[crossings.size()], std::abs(after));
                if (before * after < 0)
                    crossings.push_back((static_cast<float>(tick) + before / (before - after)) / 60);
            }
            SCOPED_TRACE(detail::concat({"kind ", static_cast<int>(kind), " at ", frequency}));
            const float slowing = std::sqrt(1 - ratio * ratio);
            EXPECT_NEAR((crossings.at(2) - crossings.at(0)) * frequency * slowing, 1, 0.015F);
            EXPECT_NEAR(std::log(peaks[1] / peaks[3]) * slowing / (2 * math::pi), ratio, 0.015F);
            world.destroy(arm);
        }
    }
}

TEST_F(Drives, ACriticalSpringComesToItsTargetWithoutOvershoot) {
    for (const JointKind kind : driven_kinds) {
        const Entity arm = arm_on({.kind = kind, .frequency = 2}, 1);
        for (int tick = 0; tick < 120; ++tick) {
            app.tick();
            ASSERT_LT(coordinate(arm), 1.002F);
        }
        EXPECT_NEAR(coordinate(arm), 1, 2e-3F);
        EXPECT_TRUE(body(arm).asleep());
        world.destroy(arm);
    }
}

TEST_F(Drives, AWeightStretchesASpringByGravityOverOmegaSquaredOrToItsLimit) {
    const Entity bob =
        tie(drop(sphere(), -y_axis, vec3(0), {.mass = 7}), {.kind = JointKind::distance, .frequency = 1});
    run(3);
    EXPECT_NEAR(place(bob).y, -1 - g / (4 * math::pi * math::pi), 2e-3F);
    joint(bob).high = 1.1F;
    run(1);
    EXPECT_NEAR(place(bob).y, -1.1F, 2e-3F);
}

TEST_F(Drives, AChainOfTheStiffestSpringsComesToRest) {
    for (const JointKind kind : {JointKind::distance, JointKind::hinge, JointKind::ball}) {
        std::vector<Entity> links(1);
        for (int i = 0; i < 8; ++i) {
            const Entity link = drop(box(vec3(0.8F)), {0, -1 - i, 0});
            const vec3 anchor = kind == JointKind::distance ? vec3(0) : y_axis;
            links.push_back(tie(
                link, {.kind = kind, .b = links.back(), .anchor_a = anchor, .frequency = 1000, .damping_ratio = 0}));
        }
        speed(links.back()) = kind == JointKind::distance ? y_axis : x_axis;
        run(12);
        EXPECT_LT(glm::length(speed(links.back())), 0.1F) << static_cast<int>(kind);
        EXPECT_TRUE(near(place(links.back()), {0, -8, 0}, 0.05F));
        for (const Entity link : std::span(links).subspan(1)) world.destroy(link);
    }
}

TEST_F(Drives, ASlidersMotorGivesItsForceUntilItHasItsSpeed) {
    const Entity arm = arm_on({.kind = JointKind::slider, .motor_speed = -5, .motor_force = 4}, 0, 2);
    run(1);
    EXPECT_TRUE(near(speed(arm), {-2, 0, 0}, 1e-3F));
    run(3);
    EXPECT_TRUE(near(speed(arm), {-5, 0, 0}, 1e-3F));
}

TEST_F(Drives, AServoReachesItsTargetWithinItsStrengthAndWithoutOvershoot) {
    for (const JointKind kind : {JointKind::slider, JointKind::hinge, JointKind::ball}) {
        for (const bool planar : {false, true}) {
            settings().planar = planar;
            const Entity arm = arm_on(servo(kind, 3), 2);
            const float inertia = kind == JointKind::slider ? 1 : 1 + 1.16F / 12;
            run(0.5F);
            EXPECT_NEAR(coordinate(arm), 3 / inertia / 8, 0.02F);
            for (int tick = 0; tick < 180; ++tick) {
                app.tick();
                ASSERT_LT(coordinate(arm), 2.01F) << static_cast<int>(kind);
            }
            EXPECT_NEAR(coordinate(arm), 2, 1e-3F);
            EXPECT_TRUE(body(arm).asleep());
            world.destroy(arm);
        }
    }
}

TEST_F(Drives, AServoBearsALoadUpToItsStrength) {
    for (const JointKind kind : {JointKind::slider, JointKind::hinge, JointKind::ball}) {
        const Entity arm = arm_on(servo(kind, 10), 0);
        const auto pull = [&](float load) {
            for (int tick = 0; tick < 60; ++tick) {
                body(arm).add_force((kind == JointKind::slider ? x_axis : y_axis) * load);
                app.tick();
            }
            return coordinate(arm);
        };
        EXPECT_NEAR(pull(9), 0, 3e-3F);
        EXPECT_GT(pull(11), 0.3F);
        world.destroy(arm);
    }
}

TEST_F(Drives, ASlowServoKeepsItsTopSpeedAndStaysAwakeUntilItArrivesOrStalls) {
    for (const JointKind kind : {JointKind::slider, JointKind::hinge, JointKind::ball}) {
        const Entity arm = arm_on(servo(kind, 10, 0.02F), 0.06F);
        run(2);
        EXPECT_NEAR(coordinate(arm), 0.04F, 1e-3F);
        run(2);
        EXPECT_NEAR(coordinate(arm), 0.06F, 1e-3F);
        EXPECT_TRUE(body(arm).asleep());
        aim(joint(arm), 1);
        if (kind == JointKind::ball) {
            joint(arm).twist_high = 0.07F;
        } else {
            joint(arm).high = 0.07F;
        }
        run(2);
        EXPECT_NEAR(coordinate(arm), 0.07F, 5e-3F);
        EXPECT_TRUE(body(arm).asleep());
        world.destroy(arm);
    }
}

TEST_F(Drives, AServoFollowsANewTargetInWhicheverTickItComes) {
    for (int wait = 25; wait < 40; ++wait) {
        const Entity arm = arm_on(servo(JointKind::hinge, 500), 0);
        for (int tick = 0; tick < wait; ++tick) app.tick();
        joint(arm).target = 1;
        run(0.5F);
        EXPECT_NEAR(coordinate(arm), 1, 0.01F) << wait;
        world.destroy(arm);
    }
}

TEST_F(Drives, AFreeHingeGoesTheShorterWayAndALimitedOneTheWayItCan) {
    for (const float limit : {0.0F, 3.1F}) {
        const Entity arm = arm_on(servo(JointKind::hinge, 100, 4), 3);
        std::tie(joint(arm).low, joint(arm).high) = std::pair(-limit, limit);
        run(1.5F);
        joint(arm).target = -3;
        run(0.5F);
        EXPECT_NEAR(coordinate(arm), limit == 0 ? -3 : 1, 0.15F);
        world.destroy(arm);
    }
}

TEST_F(Drives, ABallJointTurnsToAnyOrientationBetweenFreeBodies) {
    Random random(2);
    for (int round = 0; round < 8; ++round) {
        const quat start_a = any_rotation(random), start_b = any_rotation(random), goal = any_rotation(random);
        const Entity trunk = drop(box(), start_b * y_axis, vec3(0), weightless(5));
        const Entity limb = drop(capsule(0.2F, 1), start_a * y_axis * 0.5F, vec3(0), weightless());
        std::tie(turn(limb), turn(trunk)) = std::pair(start_a, start_b);
        Joint with = round % 2 == 0 ? servo(JointKind::ball, 20) : Joint{.frequency = 2};
        std::tie(with.b, with.anchor_a, with.anchor_b) = std::tuple(trunk, -0.5F * y_axis, -y_axis);
        with.target_rotation = goal;
        tie(limb, with);
        run(3);
        EXPECT_LT(angle_between(glm::conjugate(turn(trunk)) * turn(limb), glm::conjugate(start_b) * start_a * goal),
                  0.01F)
            << round;
        world.destroy(limb);
        world.destroy(trunk);
    }
}

TEST_F(Drives, ABallJointsFrictionSlowsASpinAboutAnyAxisEvenly) {
    const Entity ball = world.spawn(Body{.inertia = vec3(2), .spin_damping = 0, .spin = {0.6F, 0, 0.8F}});
    tie(ball, {.motor_torque = 1, .cone = math::pi});
    run(1);
    EXPECT_TRUE(near(body(ball).spin, {0.3F, 0, 0.4F}, 1e-3F));
    run(2);
    EXPECT_TRUE(body(ball).asleep());
}

}  // namespace
