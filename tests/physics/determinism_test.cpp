#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/save.hpp>

#include <filesystem>

#include "shapes.hpp"
#include "support/allocations.hpp"

namespace {

using namespace shapes;

constexpr int pile_size = support::sanitized ? 1200 : 5000;
constexpr int until_save = support::sanitized ? 20 : 45;
constexpr int the_rest = support::sanitized ? 5 : 20;

/// Mixed shapes that fall on hills, with compounds, chains, bounces, events and a paddle among them.
struct Heap {
    explicit Heap(int threads, SimdTarget simd = {}, int count = pile_size, bool backwards = false)
        : app({.threads = threads}) {
        app.world().set_singleton(simd);
        app.add_plugin(PhysicsPlugin{});
        if (count == 0) return;
        entities.resize(static_cast<std::size_t>(count) + 2);
        for (std::uint32_t i = 0; i < entities.size(); ++i) {
            const auto key = static_cast<std::uint32_t>(backwards ? entities.size() - 1 - i : i);
            entities[key] = world.spawn(SortKey{key});
        }
        world.add(entities[0], mesh);
        world.add(entities[0], terrain(40, [](float x, float z) { return hills(x, z) / 4; }));
        world.add(entities[1], box({12, 1, 0.5F}));
        world.add(entities[1], Body{.kinematic = true, .spin = {0, 1, 0}});
        Random random(12);
        const std::array rocks{rock(random, 5), rock(random), rock(random, 40)};
        for (int i = 0; i < count; ++i) {
            const Entity entity = entities[static_cast<std::size_t>(i) + 2];
            Collider collider = i % 5 == 0 ? hull : i % 13 == 0 ? cylinder() : any_convex(random);
            if (i % 5 == 0) world.add(entity, rocks[i % 3]);
            collider.rolling_resistance = i % 9 == 0 ? 0.1F : 0;
            collider.restitution = i % 7 == 0 ? 0.5F : 0;
            collider.events = i % 11 == 0;
            world.add(entity, collider);
            world.add(entity, Body{.mass = random.uniform(1, 3)});
            world.add(entity, Position{1.4F * vec3(ivec3(i % 16 - 8, 1 + i / 256, i / 16 % 16 - 8))});
            world.add(entity, Rotation{any_rotation(random)});
            world.add(entity, Velocity{{0, -4, 0}});
            for (std::uint32_t part = 0; i % 17 == 0 && part < 2; ++part) {
                const std::uint32_t which = backwards ? 1 - part : part;
                const Entity child = world.spawn(box(vec3(0.4F)), Position{{which, 0.4F, 0}},
                                                 SortKey{static_cast<std::uint32_t>(count + 2 + 2 * i) + which});
                EXPECT_TRUE(world.set_parent(child, entity));
            }
            if (i % 16 == 0 || i / 16 % 4 != 0) continue;
            world.add(entity,
                      Joint{.kind = JointKind::distance, .a = entity, .b = entities[static_cast<std::size_t>(i) + 1]});
        }
    }

    std::uint64_t run(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
        return world.state_hash();
    }

    App app;
    World& world = app.world();
    std::vector<Entity> entities;
};

TEST(Determinism, APileHasOneHashOnAnyThreadsAndTargetAndAcrossASave) {
    const std::string path = testing::TempDir() + detail::concat({"pile-", ::getpid(), ".save"});
    Heap first(1);
    first.run(until_save);
    EXPECT_GT(first.world.singleton<PhysicsStats>().contacts, pile_size / 2);
    ASSERT_TRUE(save_world(first.world, path));
    Snapshot in_mid_fall;
    ASSERT_TRUE(in_mid_fall.capture(first.world));
    const std::uint64_t expected = first.run(the_rest);
    EXPECT_EQ(first.world.singleton<PhysicsStats>().problem, "");
    in_mid_fall.restore(first.world);
    EXPECT_EQ(first.run(the_rest), expected);
    EXPECT_EQ(Heap(2).run(until_save + the_rest), expected);

    int threads = 2;
    for (const SimdTarget simd : SimdTarget::available()) {
        threads = threads % 4 + 1;
        Heap loaded(threads, simd, 0);
        const auto report = load_world(loaded.world, path);
        ASSERT_TRUE(report) << report.error().message;
        EXPECT_EQ(loaded.run(the_rest), expected) << threads << " threads, " << simd.name();
    }
    std::filesystem::remove(path);
}

TEST(Determinism, SortKeysMakeUpForDifferentIds) {
    Heap server(1, {}, 600);
    Heap client(2, {}, 600, true);
    server.run(until_save);
    client.run(until_save);
    for (std::size_t i = 2; i < server.entities.size(); ++i) {
        ASSERT_EQ(server.world.get<Position>(server.entities[i]).value,
                  client.world.get<Position>(client.entities[i]).value);
    }
}

TEST(Determinism, ItDoesNotMatterWhetherANewcomerHasTheIdOfTheDead) {
    const auto replace_crate = [](bool reuses_index) {
        App app({.threads = 1});
        World& world = app.add_plugin(PhysicsPlugin{}).world();
        const Entity spare = world.spawn();
        world.spawn(Collider{.shape = Shape::plane, .events = true}, SortKey{0});
        const Entity crate = world.spawn(box(), Body{.mass = 1000}, Position{{0, 0.5F, 0}}, SortKey{1});
        Listener listener(app);
        for (int tick = 0; tick < 10; ++tick) listener.tick();
        world.destroy(crate);
        if (!reuses_index) world.destroy(spare);
        const Entity light = world.spawn(box(), Body{}, Position{{0, 0.5F, 0}}, SortKey{1});
        EXPECT_EQ(light.index == crate.index, reuses_index);
        const std::vector<Collision> events = listener.tick();
        EXPECT_EQ(events.at(0).phase, CollisionPhase::exit);
        EXPECT_EQ(events.at(1).phase, CollisionPhase::enter);
        return world.get<Velocity>(light).value;
    };
    EXPECT_EQ(replace_crate(true), replace_crate(false));
}

// The file is `shoal run version1.toml --headless --ticks 90 --save version1.save`, and must never be made anew.
TEST(Determinism, TheFrozenSaveOpensWithAllThatAStepRemembers) {
    App app({.threads = 1});
    World& world = app.add_plugin(PhysicsPlugin{}).world();
    const auto report = load_world(world, SAMPLES "version1.save");
    ASSERT_TRUE(report) << report.error().message;
    const std::vector<Collision> events = Listener(app).tick();
    ASSERT_EQ(events.size(), 1);
    EXPECT_EQ(events[0].phase, CollisionPhase::stay);
    EXPECT_TRUE(world.get<Body>(events[0].b).asleep());
    EXPECT_EQ(world.singleton<PhysicsStats>().contacts, 1);
    EXPECT_EQ(world.query<Joint>().count(), 1);
    world.query<const Joint>().each([](const Joint& rod) { EXPECT_EQ(rod.memory.length, 2); });

    // The pendulum swings on below where it started, on a rod that keeps its length.
    const Entity bob = world.query<Joint>().entities().front();
    for (int tick = 0; tick < 240; ++tick) {
        app.tick();
        ASSERT_NEAR(glm::distance(world.get<Position>(bob).value, {5, 5, 0}), 2, 2e-3F);
        ASSERT_LT(world.get<Position>(bob).value.y, 5);
        ASSERT_TRUE(world.get<Body>(events[0].b).asleep());
    }
}

TEST(Determinism, ASteadyStepAllocatesNothing) {
    App app({.threads = 1});
    app.add_plugin(PhysicsPlugin{});
    app.world().spawn(plane);
    for (int i = 0; i < 900; ++i) {
        app.world().spawn(box(), Body{.may_sleep = false},
                          Position{vec3(ivec3(i % 15 * 2, i / 225, i / 15 % 15 * 2)) + vec3(0, 0.5F, 0)});
    }
    for (int tick = 0; tick < 3; ++tick) app.tick();
    const std::size_t before = support::allocation_count();
    app.tick();
    EXPECT_EQ(support::allocation_count(), before);
}

}  // namespace
