#include <shoal/ecs.hpp>
#include <shoal/ecs/event_journal.hpp>
#include <shoal/math.hpp>
#include <shoal/visual.hpp>

#include "support/checks.hpp"

namespace particle_tests {
namespace {

using namespace shoal;

struct Impact {
    int place = 0;
};
SHOAL_REFLECT(Impact, place);

class Emitters : public testing::Test {
protected:
    Emitters() {
        app.add_plugin(LocalObjectsPlugin{});
        particles.update(world, 0);
    }

    /// Runs some ticks and then a picture, and returns the particles that are alive in it.
    std::vector<ParticleBirth> run(int ticks = 0) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
        app.present();
        particles.update(world, 0);
        std::vector<ParticleBirth> alive;
        for (const auto& pool : particles.pools()) {
            for (std::uint64_t number = pool->begin(); number < pool->end(); ++number) {
                const ParticleBirth& particle = pool->ring()[number % pool->ring().size()];
                if (age_of(particle) < particle.lifetime) alive.push_back(particle);
            }
        }
        return alive;
    }

    double age_of(const ParticleBirth& particle) const {
        return (particles.now() - particle.born) / ParticleBirth::steps_per_second;
    }

    App app{{.threads = 1}};
    World& world = app.world();
    Particles particles;
};

TEST_F(Emitters, AStreamIsEvenInTimeAndAlongItsWayAtAnyFrameRate) {
    const Entity emitter = world.spawn(ParticleEmitter{.rate = 25, .lifetime = vec2(9)}, LocalToWorld{});
    run();
    for (const int ticks : {1, 1, 7, 30, 2, 20}) {
        world.get<LocalToWorld>(emitter).value[3].x += 0.1F * static_cast<float>(ticks);
        run(ticks);
    }
    const std::vector<ParticleBirth> alive = run();
    ASSERT_EQ(alive.size(), 25U);
    for (std::size_t i = 0; i < alive.size(); ++i) {
        const double born = static_cast<double>(i + 1) / 25;
        EXPECT_NEAR(age_of(alive[i]), 61 / 60.0 - born, 0.001);
        EXPECT_NEAR(alive[i].position.x, 6 * born, 0.001);
    }

    world.get<ParticleEmitter>(emitter) = {.rate_over_distance = 10, .lifetime = vec2(9)};
    EXPECT_EQ(run(5).size(), 25U);
    world.get<LocalToWorld>(emitter).value[3].y = 3;
    EXPECT_EQ(run(1).size(), 55U);
    EXPECT_EQ(particles.pools().size(), 1U);
}

TEST_F(Emitters, ABurstFillsItsConeAndItsRanges) {
    const ParticleEmitter cone{.burst = 4000, .lifetime = {1, 2}, .speed = {3, 4}, .spread = 0.5F, .radius = 2};
    world.singleton<LocalObjects>().spawn(cone, Rotation{math::angle_axis(-math::pi / 2, {0, 0, 1})});
    const std::vector<ParticleBirth> alive = run();
    ASSERT_EQ(alive.size(), 4000U);
    vec3 mean(0);
    for (const ParticleBirth& particle : alive) {
        const float speed = glm::length(particle.velocity);
        ASSERT_TRUE(speed > 2.999F && speed < 4.001F && particle.velocity.x / speed > std::cos(0.501F));
        ASSERT_LE(glm::length(particle.position), 2.001F);
        mean += particle.velocity / speed / 4000.0F;
    }
    EXPECT_LT(glm::distance(mean, vec3((1 + std::cos(0.5F)) / 2, 0, 0)), 0.02F);
    EXPECT_NEAR(static_cast<double>(run(90).size()), 2000, 150);
}

TEST_F(Emitters, OneBurstsAgainAfterAPoolButNotAfterARollback) {
    const std::uint64_t empty = world.state_hash();
    const Entity emitter = world.spawn(ParticleEmitter{.burst = 5, .lifetime = vec2(60)}, LocalToWorld{});
    EXPECT_NE(world.state_hash(), empty);
    Snapshot before;
    ASSERT_TRUE(before.capture(world));
    const std::uint64_t hash = world.state_hash();
    EXPECT_EQ(run().size(), 5U);
    EXPECT_EQ(world.state_hash(), hash);

    world.destroy(emitter);
    run(3);
    before.restore(world);
    EXPECT_EQ(run(4).size(), 5U);
    world.set_enabled(emitter, false);
    run(1);
    world.set_enabled(emitter, true);
    EXPECT_EQ(run(1).size(), 10U);
    run(200);
    before.restore(world);
    EXPECT_EQ(run().size(), 0U) << "a load ends the particles of the moment that it leaves";
}

TEST_F(Emitters, OneThatIsTeleportedLeavesNothingOnTheWay) {
    const Entity emitter =
        world.spawn(ParticleEmitter{.rate_over_distance = 1, .lifetime = vec2(60)}, Position{}, LocalToWorld{});
    run(1);
    world.get<Position>(emitter).value.x = 10.5F;
    EXPECT_EQ(run(1).size(), 10U);
    world.get<Position>(emitter).value.x = 900;
    EXPECT_EQ(run(1).size(), 10U);
    EXPECT_FALSE((ParticleEmitter{.size = {1, NAN}}).shoal_validate());
    EXPECT_FALSE((ParticleEmitter{.color = {vec4(NAN)}}).shoal_validate());
}

TEST_F(Emitters, TheBurstOfAnEventShowsOnceAndGoesIfThatIsCancelled) {
    app.add_system("show",
                   [this](EventReader<EventUpdate<Impact>>& impacts) {
                       for (const EventUpdate<Impact>& update : impacts.read())
                           particles.burst(update, {.burst = 3}, {vec3(static_cast<float>(update.event.place))});
                   })
        .in(groups::presentation);
    run();
    EventJournal journal(world);
    const auto simulate = [&](std::initializer_list<int> places, std::uint64_t confirmed) {
        journal.take_back(0);
        journal.begin_tick(0);
        for (const int place : places) send_event(world, Impact{place});
        journal.end_tick();
        journal.publish(10, confirmed);
        std::string seen;
        for (const ParticleBirth& particle : run()) seen += std::to_string(static_cast<int>(particle.position.x));
        return seen;
    };
    EXPECT_EQ(simulate({1, 2}, 0), "111222");
    EXPECT_EQ(simulate({1, 2}, 0), "111222");
    EXPECT_EQ(simulate({2, 3}, 10), "222333");
}

TEST_F(Emitters, AWrongOneIsAProblemAndAHugeOneKeepsToTheLimit) {
    const Entity emitter = world.spawn(ParticleEmitter{.burst = 9, .size = {}}, LocalToWorld{});
    world.spawn(ParticleEmitter{.burst = 9}, LocalToWorld::from(vec3(NAN)));
    EXPECT_TRUE(run().empty());
    ASSERT_EQ(particles.problems().size(), 1U);
    EXPECT_TRUE(support::mentions(particles.problems()[0], {"size", "keys"}));
    world.get<ParticleEmitter>(emitter) = {.burst = 9, .rate_over_distance = 1e6F};
    run();
    world.get<LocalToWorld>(emitter).value[3].x = 99;
    EXPECT_EQ(run().size(), ParticlePool::max_particles);
}

}  // namespace
}  // namespace particle_tests
