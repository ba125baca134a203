#include <shoal/math.hpp>
#include <shoal/scene.hpp>

#include "flock/reference.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

/// Three schools that overlap, among influences of every kind and shape.
struct Reef {
    explicit Reef(int threads = 1, SimdTarget simd = {}, int count = 700) : app({.threads = threads}) {
        world.set_singleton(simd);
        app.world().set_singleton(FlockSettings{.wall_scale = 24});
        app.add_plugin(FlockPlugin{});
        schools = {Entity(), world.spawn(FlockSettings{.neighbor_distance = 2, .neighbor_fov = 140, .wall_scale = 30}),
                   world.spawn(Confines{{-9, -4, -7}, {8, 3, 10}})};
        Random random(3);
        for (int i = 0; i < 3 * count; ++i) {
            const Entity fish = add_fish(random.in_box(vec3(-9), vec3(9)));
            world.get<Velocity>(fish).value = 3.0F * random.direction();
            if (i % 3 > 0) world.add(fish, InSchool{schools[i % 3]});
            // The extra component spreads a school over several archetypes.
            if (i % 2 == 0) world.add<Scale>(fish);
        }
        for (int i = 0; i < 36; ++i) {
            const Entity source = world.spawn(Position{random.in_box(vec3(-9), vec3(9))});
            if (i % 5 > 0) world.add(source, Rotation{math::look_rotation(random.direction())});
            const vec3 size = random.in_box(vec3(1), vec3(5)) * vec3(i % 4 > 2, i % 4 > 0, i % 4 > 1);
            const float radius = i % 7 == 0 ? 0 : random.uniform(0, 1);
            const Entity school = schools[random.below(3)];
            if (i % 3 == 0) world.add(source, Predator{radius, size, 3, 30, school, schools[i % 2]});
            if (i % 3 == 1) world.add(source, Obstacle{radius, size, 1, 0.5F, school});
            if (i % 3 == 2 || i == 0) world.add(source, Lure{radius, size, 5, 4, school});
        }
    }

    Entity add_fish(vec3 position) {
        return world.spawn(Boid{}, Position{position}, Velocity{}, Acceleration{}, Rotation{});
    }

    std::vector<reference::Fish> fish_of(Entity school) const {
        std::vector<reference::Fish> fish;
        world.query<Boid, const Position, const Velocity, Optional<const InSchool>>().each(
            [&](const Position& p, const Velocity& v, const InSchool* in) {
                if ((in ? in->school : Entity()) == school) fish.push_back({p.value, v.value});
            });
        return fish;
    }

    template <class Source>
    void apply(Entity school, std::vector<reference::Fish>& fish) const {
        world.query<const Source, const Position, Optional<const Rotation>>().each(
            [&](const Source& source, const Position& p, const Rotation* r) {
                if ((source.school && source.school != school) || (source.except && source.except == school)) return;
                for (reference::Fish& one : fish) reference::feel(one, source, p.value, r ? r->value : no_rotation);
            });
    }

    std::vector<reference::Fish> expected_of(Entity school) const {
        std::vector<reference::Fish> fish = fish_of(school);
        apply<Predator>(school, fish);
        apply<Obstacle>(school, fish);
        apply<Lure>(school, fish);
        const FlockSettings* const own = world.try_get<FlockSettings>(school);
        return reference::tick(fish, own ? *own : world.singleton<FlockSettings>(), 1.0 / 60,
                               world.try_get<Confines>(school));
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
    }

    App app;
    World& world = app.world();
    std::array<Entity, 3> schools;
};

TEST(Schools, AgreeWithTheReferenceOnEveryTarget) {
    std::vector<std::vector<reference::Fish>> expected;
    for (const SimdTarget simd : SimdTarget::available()) {
        Reef reef(2, simd);
        while (expected.size() < 3) expected.push_back(reef.expected_of(reef.schools[expected.size()]));
        reef.run(1);
        int borderline = 0;
        for (std::size_t school = 0; school < 3; ++school) {
            const std::vector<reference::Fish> actual = reef.fish_of(reef.schools[school]);
            ASSERT_EQ(actual.size(), 700U);
            for (std::size_t i = 0; i < actual.size(); ++i) {
                const reference::Fish& fish = expected[school][i];
                borderline += fish.borderline ? 1 : 0;
                if (fish.borderline) continue;
                ASSERT_LT(glm::distance(actual[i].velocity, fish.velocity), 3e-4) << simd.name() << school << ' ' << i;
                ASSERT_LT(glm::distance(actual[i].position, fish.position), 2e-5);
            }
        }
        EXPECT_LT(borderline, 10);
    }
}

TEST(Schools, HaveTheSameBitsOnAnyThreadsAndTargetAndStopAllocating) {
    Reef first;
    first.run(20);
    const std::size_t allocations = support::allocation_count();
    first.run(10);
    EXPECT_EQ(support::allocation_count(), allocations);
    int threads = 0;
    for (const SimdTarget simd : SimdTarget::available()) {
        Reef other(2 + threads++ % 3, simd);
        other.run(30);
        EXPECT_EQ(other.world.state_hash(), first.world.state_hash()) << simd.name();
    }
}

TEST(Schools, FishGoRoundAnObstacleToALureAndNeverLeaveTheirConfines) {
    Reef reef(1, {}, 0);
    World& world = reef.world;
    world.destroy(world.query<With<Position>>());
    world.set_singleton(Confines{{-30, -3, -9}, {30, 3, 9}});
    const Entity arm = world.spawn(Position{{0, 0, 5}}, LocalToWorld::from({0, 0, 5}));
    const Entity rock = world.spawn(Position{{0, 0, -5}}, LocalToWorld{}, Obstacle{.radius = 2.5F, .size = {0, 9, 0}});
    ASSERT_TRUE(world.set_parent(rock, arm));
    world.spawn(Position{{20, 50, 0}}, Lure{.size = {0, 80, 0}, .weight = 40});
    Random random(4);
    for (int i = 0; i < 100; ++i) reef.add_fish(random.in_box({-14, -2, -2}, {-8, 2, 2}));
    for (int tick = 0; tick < 600; ++tick) {
        reef.run(1);
        for (const reference::Fish& fish : reef.fish_of({})) {
            ASSERT_GT(std::hypot(fish.position.x, fish.position.z), 2.4);
            ASSERT_LE(std::abs(fish.position.y), 3);
        }
    }
    for (const reference::Fish& fish : reef.fish_of({})) EXPECT_GT(fish.position.x, 12);
}

TEST(Schools, OutliveTheirEntityAndALostInfluence) {
    Reef reef(1, {}, 50);
    reef.world.destroy(reef.schools[1]);
    const std::vector<reference::Fish> expected = reef.expected_of(reef.schools[1]);
    reef.world.spawn(Position{vec3(NAN)}, Predator{});
    reef.world.spawn(Position{}, Rotation{quat(NAN, 0, 0, 0)}, Lure{});
    reef.run(1);
    EXPECT_LT(glm::distance(reef.fish_of(reef.schools[1])[0].velocity, expected[0].velocity), 3e-4);
}

TEST(Schools, AWrongValueIsNamed) {
    Reef reef(1, {}, 5);
    reef.world.get<Confines>(reef.schools[2]).high.y = -5;
    EXPECT_CHECK(reef.run(1), "school 1:1", "Confines", "-4 and -5 in y");
    const Entity child = reef.world.spawn(Position{}, Lure{});
    ASSERT_TRUE(reef.world.set_parent(child, reef.schools[1]));
    EXPECT_CHECK(reef.run(1), "needs a LocalToWorld");
    reef.world.destroy(child);
    reef.world.spawn(Position{}, Obstacle{.reach = -1});
    EXPECT_CHECK(reef.run(1), "entity ", "Obstacle: reach must be from 0");

    const auto scene = Scene::parse(R"(version = 1
[entities]
minnows = { FlockSettings.max_speed = 3 }
pike = { Position = [0, 0, 0], Predator = { school = "minnows", size = [1, -2, 0] } })",
                                    "pond.toml");
    App app;
    EXPECT_ERROR(scene->add_to(app), "pond.toml:4", "size must be from 0");
}

}  // namespace
