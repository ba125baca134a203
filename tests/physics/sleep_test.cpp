#include <shoal/ecs/snapshot.hpp>

#include "yard.hpp"

namespace {

using namespace shapes;

/// Two boxes asleep on a table, and one that is far from it all.
class Sleepers : public Yard {
protected:
    Sleepers() { run(1.5F); }

    /// Ticks once, and expects that the stack has woken while the far box sleeps on.
    void expect_woken() {
        ASSERT_EQ(stats().awake, 0);
        app.tick();
        EXPECT_FALSE(body(upper).asleep());
        EXPECT_TRUE(body(far).asleep());
    }

    Entity table = world.spawn(box({4, 1, 4}), Position{{0, -0.5F, 0}});
    Entity lower = drop(box(), {0, 0.5F, 0});
    Entity upper = drop(box(), {0, 1.5F, 0});
    Entity shelf = world.spawn(box(), Position{{50, -0.5F, 0}});
    Entity far = drop(box(), {50, 0.5F, 0});
};

TEST_F(Sleepers, StayAsTheyAre) {
    const vec3 before = place(upper);
    const Entity breeze = world.spawn(Collider{.radius = 3, .trigger = true}, Position{});
    for (int tick = 0; tick < 60; ++tick) {
        place(breeze).x += 0.1F;
        app.tick();
        ASSERT_EQ(stats().awake, 0);
    }
    EXPECT_EQ(place(upper), before);
}

TEST_F(Sleepers, WakeForWhateverConcernsThem) {
    const std::function<void()> changes[] = {
        [&] { world.destroy(table); },
        [&] { world.destroy(lower); },
        [&] { world.set_enabled(lower, false); },
        [&] { world.remove<Collider>(lower); },
        [&] { place(table).y -= 0.001F; },
        [&] { place(lower).x += 9; },
        [&] { speed(lower).x = 0.001F; },
        [&] { body(lower).add_impulse({0.001F, 0, 0}); },
        [&] { body(lower).add_force({0.001F, 0, 0}); },
        [&] { body(lower).gravity = -1; },
        [&] { body(lower).kinematic = true; },
        [&] { body(lower).turns = false; },
        [&] { body(lower).inertia = vec3(5); },
        [&] { body(lower).memory.rested = 0; },
        [&] { world.add(lower, Collider{.shape = Shape::box, .mask = 1}); },
        [&] { world.add(lower, Scale{vec3(0.5F)}); },
        [&] { world.add(table, with_surface(box({4, 1, 4}), 0)); },
        [&] { world.add(table, Collider{.shape = Shape::box, .size = {4, 1, 4}, .trigger = true}); },
        [&] { world.spawn(sphere(), Position{{0.8F, 0.5F, 0}}); },
        [&] { drop(sphere(), {-1.2F, 0.5F, 0}, {20, 0, 0}); },
        [&] { world.spawn(Joint{.a = lower, .anchor_b = {0, 3, 0}}); },
    };
    Snapshot asleep;
    ASSERT_TRUE(asleep.capture(world));
    for (const auto& change : changes) {
        SCOPED_TRACE(&change - changes);
        asleep.restore(world);
        app.tick();
        change();
        expect_woken();
    }
}

TEST(Stacks, ComeToRestAtAnyTickRate) {
    for (const double rate : {30, 60, 144}) {
        App app({.threads = 1, .tick_rate = rate});
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        world.spawn(plane);
        for (const float y : {0.5F, 1.6F, 2.7F, 3.8F, 4.9F}) world.spawn(box(), Body{}, Position{{-9, y, 0}});
        const int base = support::sanitized ? 4 : 15;
        for (int level = 0; level < base; ++level) {
            for (int i = 0; i < base - level; ++i)
                world.spawn(box(), Body{}, Position{vec3(2 * i + level, 2 * level + 1, 0) * vec3(0.525F, 0.5F, 0)});
        }
        for (int tick = 0; tick < 4 * rate; ++tick) app.tick();
        EXPECT_EQ(world.singleton<PhysicsStats>().awake, 0) << rate;
    }
}

TEST(Stacks, OfTwistedCratesDoNotRock) {
    for (const int height : {5, 8, 10, 12}) {
        App app({.threads = 1});
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        world.spawn(plane);
        for (int i = 0; i < height; ++i) {
            world.spawn(box(), Body{}, Position{vec3(ivec3(-8, i, 0)) + vec3(0, 0.5F, 0)},
                        Rotation{math::angle_axis(i % 2 == 0 ? 0 : math::radians(15), {0, 1, 0})});
        }
        for (int tick = 0; tick < 60; ++tick) app.tick();
        EXPECT_EQ(world.singleton<PhysicsStats>().awake, 0) << height;
    }
}

TEST_F(Sleepers, WakeWhenGravityChanges) {
    ASSERT_TRUE(app.settings().set("physics.gravity_y", "1"));
    app.tick();
    EXPECT_EQ(stats().awake, 3);
}

TEST(Sleep, NoBodyFallsAsleepJustAsItsSupportGoes) {
    for (int round = 0; round < 4 * 12; ++round) {
        App app({.threads = 1});
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        world.singleton<PhysicsSettings>().gravity.y = round % 2 == 0 ? -g : -0.5F;
        const Entity crate = world.spawn(box(), Body{}, Position{{0, 1, 0}});
        const Entity support =
            round % 4 < 2 ? world.spawn(box()) : world.spawn(Joint{.a = crate, .anchor_b = {0, 1, 0}});
        for (int tick = 0; tick < 24 + round / 4; ++tick) app.tick();
        world.destroy(support);
        for (int tick = 0; tick < 60; ++tick) app.tick();
        EXPECT_LT(world.get<Position>(crate).value.y, 0.8F) << round;
    }
}

}  // namespace
