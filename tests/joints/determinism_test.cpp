#include "classic_rig.hpp"
#include "replica.hpp"
#include "rig.hpp"

namespace {

using namespace shapes;

constexpr int chain_links = support::sanitized ? 600 : 1500;

/// A joint of any kind with any of its parts, which holds a link to the one before.
Joint any_joint(Random& random, Entity link, Entity before, vec3 hook) {
    const auto perhaps = [&](float value) { return random.below(2) == 0 ? value : 0.0F; };
    Joint joint{.kind = JointKind(random.below(5)), .a = link, .b = before, .anchor_b = before ? x_axis / 2.0F : hook};
    joint.anchor_a = -x_axis / 2.0F;
    joint.break_force = perhaps(40);
    if (joint.kind == JointKind::weld) return joint;
    joint.frequency = perhaps(3);
    if (joint.kind == JointKind::distance) return joint;
    if (joint.kind == JointKind::ball) {
        joint.cone = 0.1F + perhaps(0.5F);
        joint.twist_high = perhaps(0.3F);
    } else {
        joint.high = perhaps(0.4F);
    }
    joint.axis = random.direction();
    const float strength = perhaps(20);
    (joint.kind == JointKind::slider ? joint.motor_force : joint.motor_torque) = strength;
    joint.servo = perhaps(strength) > 0;
    return joint;
}

/// Chains of all kinds of joint, which swing, break and fall on the ground.
void spawn_chains(World& world) {
    world.spawn(plane);
    Random random(4);
    Entity last;
    for (int i = 0; i < chain_links; ++i) {
        const vec3 place(i % 5, 2, i / 5);
        const Entity link = world.spawn(box(vec3(0.6F)), Body{.spin = random.direction()}, Position{place});
        world.add(link, any_joint(random, link, i % 5 == 0 ? Entity() : last, place - x_axis / 2.0F));
        last = link;
    }
}

TEST(Determinism, JointsHaveOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    int broken = 0;
    expect_one_hash([](World& world) { spawn_chains(world); }, 20,
                    [&](const World& world) {
                        const int before = std::exchange(broken, 0);
                        world.query<const Joint>().each([&](const Joint& joint) { broken += joint.broken ? 1 : 0; });
                        EXPECT_GT(broken, before);
                    });
}

TEST(Determinism, AJointMovesTheSameAloneAndAmongAnyOthers) {
    const auto swing = [](std::uint64_t seed, int company) {
        App app({.threads = 1});
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        Entity last;
        for (int i = company; i >= 0; --i) {
            Random random(seed + 100 * static_cast<std::uint64_t>(i));
            last = world.spawn(Body{.inertia = {1, 2, 3}, .spin = {1, 2, 0}}, Position{x_axis});
            world.add(last, any_joint(random, last, {}, x_axis / 2.0F));
        }
        for (int tick = 0; tick < 20; ++tick) app.tick();
        return world.get<Position>(last).value;
    };
    for (std::uint64_t seed = 0; seed < 40; ++seed) EXPECT_EQ(swing(seed, 30), swing(seed, 0)) << seed;
}

// The hashes are from a solver that had no sliders, cones, springs, servos or breaking. Those must cost others no bit.
TEST(Determinism, ClassicJointsKeepTheirBits) {
    EXPECT_EQ(swing_classic_rig(false), 0xe7c7db92509d9565);
    EXPECT_EQ(swing_classic_rig(true), 0xb06c0ebf4c4355f9);
}

}  // namespace
