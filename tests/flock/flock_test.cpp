#include "boids/boids.hpp"
#include "flock/reference.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/plain_hash.hpp"

namespace {

using namespace shoal;

constexpr int long_run = support::sanitized ? 20 : 600;

Entity add_fish(World& world, vec3 position, vec3 velocity) {
    return world.spawn(Boid{}, Position{position}, Velocity{velocity}, Acceleration{}, Rotation{}, LocalToWorld{});
}

std::vector<reference::Fish> school_of(const World& world) {
    std::vector<reference::Fish> school;
    world.query<Boid, const Position, const Velocity>().each(
        [&](const Position& p, const Velocity& v) { school.push_back({p.value, v.value}); });
    return school;
}

/// Runs one tick on every target, from the state that `prepare` leaves, and compares each fish with the reference.
void expect_tick_matches_reference(const boids::Setup& scene, FunctionRef<void(App&)> prepare = [](App&) {}) {
    std::vector<reference::Fish> expected;
    for (const SimdTarget simd : SimdTarget::available()) {
        SCOPED_TRACE(simd.name());
        App app({.threads = 2});
        World& world = app.world();
        app.add_plugin(scene);
        prepare(app);
        if (expected.empty()) expected = reference::tick(school_of(world), scene.flock, 1.0 / 60);
        world.set_singleton(simd);
        app.tick();

        std::size_t index = 0;
        double neighbors = 0;
        double borderline = 0;
        world.query<const Position, const Velocity, const Rotation, const Acceleration, const LocalToWorld>().each(
            [&](const Position& p, const Velocity& v, const Rotation& r, const Acceleration& a,
                const LocalToWorld& matrix) {
                const reference::Fish& fish = expected.at(index++);
                neighbors += fish.neighbors;
                borderline += fish.borderline ? 1 : 0;
                if (fish.borderline) return;
                ASSERT_LT(glm::distance(glm::dvec3(v.value), fish.velocity), 2e-5) << "fish " << index - 1;
                ASSERT_LT(glm::distance(glm::dvec3(p.value), fish.position), 1e-6 * (1 + glm::length(fish.position)));
                ASSERT_NEAR(std::abs(glm::dot(r.value, math::look_rotation(v.value))), 1, 1e-5);
                ASSERT_LT(glm::distance(r.value * vec3(0, 0, 1), math::normalize_or(v.value, {0, 0, 1})), 1e-5);
                ASSERT_EQ(a.value, vec3(0));
                ASSERT_EQ(matrix.value[3], p.value);
            });
        EXPECT_EQ(index, expected.size());
        EXPECT_LE(borderline, static_cast<double>(expected.size()) / 100);
        EXPECT_NEAR(static_cast<double>(world.singleton<FlockStats>().neighbors), neighbors, borderline);
    }
}

TEST(Reference, AgreesForAnyNumberOfFish) {
    for (const int count : {0, 1, 2, 15, 16, 17, 100, 1000}) {
        SCOPED_TRACE(count);
        expect_tick_matches_reference({.count = count, .flock = {.wall_scale = count < 100 ? 1.5F : 5}});
    }
    expect_tick_matches_reference({.count = 5000, .flock = {.wall_scale = 15}});
}

TEST(Reference, AgreesForOtherRadiiAndFieldsOfView) {
    for (const float radius : {0.0F, 0.35F, 1.0F, 2.7F, 100.0F}) {
        for (const float fov : {0.0F, 25.0F, 89.0F, 90.0F, 135.0F, 180.0F}) {
            SCOPED_TRACE(testing::Message() << "radius " << radius << ", fov " << fov);
            expect_tick_matches_reference({.count = 400, .flock = {.neighbor_distance = radius, .neighbor_fov = fov}});
        }
    }
}

TEST(Reference, AgreesForOtherWeightsAndSpeeds) {
    for (const float speed : {0.0F, 0.1F, 30.0F}) {
        const FlockSettings rules{1, 3, 1, 90, 11, 0.5F, 7, 8, 1.5F, 4};
        expect_tick_matches_reference({.count = 600, .init_speed = speed, .flock = rules});
    }
}

TEST(Reference, AgreesOnceTheFishHaveClumped) {
    expect_tick_matches_reference({.count = 1000, .flock = {.wall_scale = 10}}, [](App& app) {
        for (int tick = 0; tick < long_run / 2; ++tick) app.tick();
    });
}

TEST(Reference, AgreesForFishThatShareAPoint) {
    // These are also more fish than fit in one list of candidates.
    for (const float fov : {90.0F, 180.0F}) {
        expect_tick_matches_reference({.count = 50, .flock = {.neighbor_fov = fov}}, [](App& app) {
            for (int i = 0; i < 1300; ++i)
                add_fish(app.world(), vec3(i % 3 == 0 ? 0.25F : 0), Random(i).direction() * 3.0F);
        });
    }
}

TEST(Reference, AgreesForFishOutsideTheCubeAndFarApart) {
    expect_tick_matches_reference({.count = 200}, [](App& app) {
        Random random(2);
        for (int i = 0; i < 200; ++i) {
            const vec3 position = random.direction() + Random(i % 10).direction() * (i % 2 ? 3.0F : 5000.0F);
            add_fish(app.world(), position, random.direction() * 2.0F);
        }
    });
}

TEST(Reference, AgreesForZeroAndVerticalVelocities) {
    for (const float min_speed : {0.0F, 2.0F}) {
        expect_tick_matches_reference({.count = 0, .flock = {.min_speed = min_speed, .wall_scale = 500}}, [](App& app) {
            float x = 0;
            for (int i = 0; i < 5; ++i) {
                for (const vec3 velocity :
                     {vec3(0), vec3(0, 3, 0), vec3(0, -3, 0), vec3(0, 0, -3), vec3(1e-4F, 3, -1e-4F)}) {
                    add_fish(app.world(), {x += 5, 0, 0}, velocity);
                }
            }
        });
    }
}

TEST(Flock, AddsAUsersForceAndSurvivesALostFish) {
    App app({.threads = 1});
    app.world().set_singleton(FlockSettings{.wall_scale = 100});
    app.add_plugin(FlockPlugin{});
    app.add_system("current", [](Query<Acceleration> all) { all.each([](Acceleration& a) { a.value.y += 60; }); })
        .before("flock.move");
    const Entity fish = add_fish(app.world(), vec3(0), {3, 0, 0});
    add_fish(app.world(), vec3(NAN), {3, 0, 0});
    app.tick();
    EXPECT_LT(glm::distance(app.world().get<Velocity>(fish).value, vec3(3, 1, 0)), 1e-6);

    app.world().singleton<FlockSettings>().min_speed = 6;
    EXPECT_CHECK(app.tick(), "min_speed (6)", "max_speed (5)");
    app.world().singleton<FlockSettings>().neighbor_fov = NAN;
    EXPECT_CHECK(app.tick(), "neighbor_fov", "0 to 180");
}

std::uint64_t hash_after(const boids::Setup& scene, int threads, SimdTarget simd, int ticks = long_run) {
    App app({.threads = threads});
    app.world().set_singleton(simd);
    app.add_plugin(scene);
    for (int tick = 0; tick < ticks; ++tick) app.tick();
    return support::plain_hash(app.world());
}

TEST(SameBits, OnAnyThreadCount) {
    // Enough fish that every stage is cut into several jobs.
    const boids::Setup scene{.count = 9001, .flock = {.wall_scale = 30}};
    const std::uint64_t expected = hash_after(scene, 1, {});
    for (const int threads : {2, 3, 8}) EXPECT_EQ(hash_after(scene, threads, {}), expected) << threads;
}

TEST(SameBits, OnEverySimdTarget) {
    // The last school is sparse, so its grid wraps.
    for (const boids::Setup& scene : {boids::Setup{.count = 701, .flock = {.wall_scale = 10}},
                                      boids::Setup{.count = 203, .flock = {.neighbor_fov = 130}},
                                      boids::Setup{.count = 503, .flock = {.wall_scale = 30}}}) {
        const std::uint64_t expected = hash_after(scene, 1, {});
        for (const SimdTarget simd : SimdTarget::available())
            EXPECT_EQ(hash_after(scene, 2, simd), expected) << simd.name();
    }
}

// If this fails on a new compiler or processor, the promise is broken there. If a change to the arithmetic moved it on
// purpose, that change also ends every recorded run.
TEST(SameBits, OnEveryMachine) {
    EXPECT_EQ(hash_after({}, 1, {}, 600), 0xadf678c6cfaf19f9U);
    EXPECT_NE(hash_after({.seed = 854}, 1, {}, 600), hash_after({}, 1, {}, 600));
}

TEST(Flock, ASteadyTickAllocatesNothing) {
    App app({.threads = 3});
    app.add_plugin(boids::Setup{.count = 9000, .flock = {.wall_scale = 22}});
    for (int tick = 0; tick < 2; ++tick) app.frame(1.0 / 60);
    const std::size_t before = support::allocation_count();
    for (int tick = 0; tick < long_run / 6; ++tick) app.frame(1.0 / 60);
    EXPECT_EQ(support::allocation_count(), before);
}

}  // namespace
