#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene.hpp>

#include <filesystem>

#include "classic_rig.hpp"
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
struct Fair {
    explicit Fair(int threads, SimdTarget simd = {}, bool is_empty = false) : app({.threads = threads}) {
        world.set_singleton(simd);
        app.add_plugin(PhysicsPlugin{});
        if (is_empty) return;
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

    std::uint64_t run(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
        return world.state_hash();
    }

    int count_broken() const {
        int count = 0;
        world.query<const Joint>().each([&](const Joint& joint) { count += joint.broken ? 1 : 0; });
        return count;
    }

    App app;
    World& world = app.world();
};

TEST(Determinism, JointsHaveOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    const std::string path = testing::TempDir() + detail::concat({"fair-", ::getpid(), ".save"});
    Fair first(1);
    first.run(20);
    const int broken = first.count_broken();
    EXPECT_GT(broken, 0);
    ASSERT_TRUE(save_world(first.world, path));
    Snapshot midway;
    ASSERT_TRUE(midway.capture(first.world));
    const std::uint64_t expected = first.run(20);
    EXPECT_GT(first.count_broken(), broken);
    EXPECT_EQ(first.world.singleton<PhysicsStats>().problem, "");
    midway.restore(first.world);
    EXPECT_EQ(first.run(20), expected);
    EXPECT_EQ(Fair(2).run(40), expected);

    int threads = 2;
    for (const SimdTarget simd : SimdTarget::available()) {
        threads = threads % 4 + 1;
        Fair loaded(threads, simd, true);
        const auto report = load_world(loaded.world, path);
        ASSERT_TRUE(report) << report.error().message;
        EXPECT_EQ(loaded.count_broken(), broken);
        EXPECT_EQ(loaded.run(20), expected) << threads << " threads, " << simd.name();
    }
    std::filesystem::remove(path);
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
