#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene.hpp>

#include <filesystem>

#include "course.hpp"

namespace {

using namespace course;

constexpr std::uint32_t crowd_size = 200;

/// Characters that walk, jump and crouch at random among hills, crates and a turning platform.
struct Fair : Course {
    explicit Fair(int threads, SimdTarget simd = {}) : Course(Shape::box, 0, threads) {
        world.set_singleton(simd);
        app.add_system("wander", [](Query<CharacterController, const SortKey> crowd, const Time& time) {
            crowd.par_each([&](CharacterController& character, const SortKey& key) {
                Random random(std::uint64_t{key.value} * 1000 + time.tick / 15);
                character.walk = heading(random.uniform(0, 7)) * 5.0F - character.feet * 0.2F;
                character.jump = random.below(8) == 0;
                character.crouch = random.below(8) == 0;
            });
        });
    }

    Fair& fill(bool backwards = false) {
        entities.resize(crowd_size + 2);
        for (std::uint32_t i = 0; i < entities.size(); ++i) {
            const std::uint32_t key = backwards ? crowd_size + 1 - i : i;
            entities[key] = world.spawn(SortKey{key});
        }
        world.add(entities[0], shapes::mesh);
        world.add(entities[0], shapes::terrain(40, [](float x, float z) { return shapes::hills(x, z) / 2; }));
        world.add(entities[1], shapes::box({6, 1.2F, 6}));
        set_moving(entities[1], {0.3F, 0, 0}, up);
        for (std::uint32_t i = 0; i < crowd_size; ++i) {
            const Entity entity = entities[i + 2];
            Collider collider = i % 5 == 0 ? shapes::box() : person;
            collider.events = i % 3 == 0;
            world.add(entity, collider);
            world.add(entity, Position{1.2F * (vec3(ivec3(i % 14, 0, i / 14)) + vec3(-7, 1.3F, -7))});
            if (i % 5 == 0) world.add(entity, Body{.mass = 10});
            if (i % 5 != 0) world.add(entity, CharacterController{});
        }
        return *this;
    }

    std::uint64_t run(int ticks) {
        tick(ticks);
        return world.state_hash();
    }

    std::vector<Entity> entities;
};

TEST(Determinism, ACrowdHasOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    const std::string path = testing::TempDir() + detail::concat({"character-", ::getpid(), ".save"});
    Fair first(1);
    first.fill().run(50);
    ASSERT_TRUE(save_world(first.world, path));
    Snapshot midway;
    ASSERT_TRUE(midway.capture(first.world));
    const std::uint64_t expected = first.run(30);
    EXPECT_EQ(first.world.singleton<PhysicsStats>().problem, "");
    midway.restore(first.world);
    EXPECT_EQ(first.run(30), expected);
    midway.restore(first.world);
    for (int tick = 0; tick < 30; ++tick) {
        first.world.drop_caches();
        first.tick();
    }
    EXPECT_EQ(first.world.state_hash(), expected);
    EXPECT_EQ(Fair(3).fill().run(80), expected);

    int threads = 2;
    for (const SimdTarget simd : SimdTarget::available()) {
        threads = threads % 4 + 1;
        Fair loaded(threads, simd);
        const auto report = load_world(loaded.world, path);
        ASSERT_TRUE(report) << report.error().message;
        EXPECT_EQ(loaded.run(30), expected) << threads << " threads, " << simd.name();
    }
    std::filesystem::remove(path);
}

TEST(Determinism, SortKeysMakeUpForDifferentIds) {
    Fair server(1);
    Fair client(2);
    server.fill().run(80);
    client.fill(true).run(80);
    for (std::size_t i = 2; i < server.entities.size(); ++i)
        ASSERT_EQ(server.place_of(server.entities[i]), client.place_of(client.entities[i]));
}

TEST(Refusals, AWrongCharacterIsNamedAndLeftOutWhileOthersWalk) {
    using Edit = void (*)(Course&);
    const std::pair<Edit, std::string_view> cases[] = {
        {[](Course& c) { c.controller().walk.x = NAN; }, "walk must be from -1000 to 1000, not nan"},
        {[](Course& c) { c.controller().max_slope = 45; }, "max_slope, in radians, must be from 0 to 1.5, not 45"},
        {[](Course& c) { c.controller().mass = 0; }, "mass must be"},
        {[](Course& c) { c.controller().step_height = -1; }, "step_height must be"},
        {[](Course& c) { c.controller().memory.ground_rotation = quat(0, 0, 0, 0); }, "memory must be"},
        {[](Course& c) { c.world.add(c.hero, shapes::box()); }, "its Collider must be a capsule"},
        {[](Course& c) { c.world.add(c.hero, Scale{vec3(1e-3F)}); }, "its capsule's radius must be from 0.01 to 100"},
        {[](Course& c) { c.world.add(c.hero, Velocity{vec3(INFINITY)}); }, "its Velocity must be"},
        {[](Course& c) { c.world.add(c.hero, Body{.kinematic = true}); }, "a character cannot have a Body"},
        {[](Course& c) { c.world.set_parent(c.hero, c.world.spawn()).require(); }, "a character cannot have a parent"}};
    for (const auto& [edit, words] : cases) {
        Course level;
        level.floor();
        const Entity other = level.spawn({0, 0, 5}, {.walk = {3, 0, 0}});
        level.spawn({0, 3, 0});
        edit(level);
        level.tick(10);
        const std::string& problem = level.world.singleton<PhysicsStats>().problem;
        EXPECT_TRUE(problem.starts_with(detail::concat({"entity 2:1: CharacterController: ", words}))) << problem;
        EXPECT_EQ(level.place_of(level.hero).y, 3 + height / 2);
        EXPECT_GT(level.place_of(other).x, 0.3F);
    }
}

TEST(Refusals, AWrongImpulseCostsOneTick) {
    Course level;
    level.spawn({0, 0, 0}, {.impulse = vec3(NAN)});
    level.tick(2);
    EXPECT_EQ(level.world.singleton<PhysicsStats>().problem, "");
    EXPECT_LT(level.velocity().y, 0);
}

TEST(Refusals, NoValidValuesLeadToWrongOnes) {
    Random random(30);
    const auto extreme = [&](float least, float most) {
        const std::array choices{least, most, std::clamp(1.0F, least, most), random.uniform(least, most)};
        return choices[random.below(4)];
    };
    for (int round = 0; round < rounds(200); ++round) {
        Course level(round, random);
        level.set_moving(level.floor(), vec3(0), random.direction() * extreme(0, 100));
        level.stairs(3, 0.3F, 0.3F);
        const CharacterController wild{.walk = random.direction() * extreme(0, 999),
                                       .jump = round % 3 == 0,
                                       .crouch = round % 5 == 0,
                                       .impulse = random.direction() * extreme(0, 9e8F),
                                       .step_height = extreme(0, 100),
                                       .max_slope = extreme(0, 1.5F),
                                       .acceleration = extreme(0, 1e9F),
                                       .jump_speed = extreme(0, 1000),
                                       .crouch_scale = extreme(0, 1),
                                       .gravity = extreme(-1000, 1000),
                                       .mass = extreme(1e-6F, 1e6F),
                                       .ground = {random.below(8), 1},
                                       .ground_normal = random.direction(),
                                       .crouched = round % 7 == 0};
        const float size = extreme(0.01F, 100);
        level.spawn({0, 0, 0}, wild, shapes::capsule(size, size * extreme(2, 4)));
        for (int tick = 0; tick < 6; ++tick) {
            level.tick();
            ASSERT_EQ(level.world.singleton<PhysicsStats>().problem, "") << round;
        }
    }
}

TEST(Scenes, ACharacterIsWrittenInASceneAndAWrongOneIsRefused) {
    for (const bool is_wrong : {false, true}) {
        const std::string text = detail::concat({R"(
[entities]
ground = { Collider.shape = "plane" }
hero = { Position = [0, 2, 0], CharacterController = { walk = [2, 0, 0], max_slope = )",
                                                 is_wrong ? 50 : 1, " } }"});
        Course level;
        const Result<Scene> scene = Scene::parse(text, "walk.toml");
        const Status loaded = scene ? scene->add_to(level.app) : scene.error();
        if (is_wrong) {
            ASSERT_FALSE(loaded);
            EXPECT_NE(loaded.error().message.find("max_slope, in radians"), std::string::npos);
            continue;
        }
        ASSERT_TRUE(loaded) << loaded.error().message;
        level.hero = level.world.query<CharacterController>().entities().at(0);
        level.tick(60);
        EXPECT_TRUE(level.grounded());
        EXPECT_EQ(level.velocity(), vec3(2, 0, 0));
    }
}

}  // namespace
