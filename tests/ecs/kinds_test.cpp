// Enableable, shared, chunk and cleanup components, and aspects.

#include <cmath>
#include <thread>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

TEST(Enableable, SwitchesFromJobsAndMovesNothing) {
    JobSystem jobs({.threads = 4});
    World world(jobs);
    std::vector<Entity> all(5000);
    world.instantiate(world.spawn(Prefab{}, Stunned{7}), all);
    const Stunned* address = &world.get<Stunned>(all[3]);

    // Neighbouring bits are written by different threads.
    const Lookup<Stunned> stunned = world.lookup<Stunned>();
    jobs.parallel_for(all.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (; begin < end; ++begin) stunned.set_enabled(all[begin], begin % 5 == 0);
    });
    EXPECT_EQ(world.query<Stunned>().count(), 1000U);
    EXPECT_EQ(world.query<Without<Stunned>>().count(), 4000U);
    EXPECT_EQ(world.query<Toggle<const Stunned>>().count(), 5000U);
    EXPECT_EQ(&world.get<Stunned>(all[3]), address);
    EXPECT_EQ(address->ticks, 7);

    std::vector<Entity> matched;
    world.query<const Stunned>().each_chunk([&](const Chunk& chunk, std::span<const Stunned>) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (chunk.matches(row)) matched.push_back(chunk.entities[row]);
        }
    });
    EXPECT_EQ(matched, entities_of(world.query<With<Stunned>>()));
}

TEST(Enableable, TheBitIsPartOfTheHashAndMustExist) {
    World world;
    const Entity entity = world.spawn(Stunned{});
    const std::uint64_t on = world.state_hash();
    world.set_enabled<Stunned>(entity, false);
    EXPECT_NE(world.state_hash(), on);
    EXPECT_CHECK(world.set_enabled<Stunned>(world.spawn(), true), "cannot switch", "Stunned", "has none");
}

struct Material {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::string name;
    float gloss = 0;
    bool operator==(const Material&) const = default;
};

TEST(Shared, EqualValuesLieTogetherAndFilter) {
    World world;
    for (int i = 0; i < 60; ++i) world.spawn(Health{i}, Team{i % 3}, Material{i % 2 == 0 ? "wood" : "iron"});

    int chunks = 0;
    world.query<const Team, const Health>().each_chunk([&](const Team& team, std::span<const Health> healths) {
        ++chunks;
        for (const Health& health : healths) EXPECT_EQ(health.points % 3, team.number);
    });
    EXPECT_EQ(chunks, 6);

    const auto all = world.query<const Health>();
    EXPECT_EQ(all.where(Team{1}).count(), 20U);
    EXPECT_EQ(all.where(Team{1}).where(Material{"wood"}).count(), 10U);
    EXPECT_CHECK((void)all.where(Team{1}).where(Team{1}).where(Team{1}), "2 where() filters at most");

    const auto newcomers = all.where(Team{9});
    EXPECT_TRUE(newcomers.empty());
    world.spawn(Health{}, Team{9});
    EXPECT_EQ(newcomers.count(), 1U);
}

TEST(Shared, AValueThatDoesNotEqualItselfIsRefused) {
    World world;
    const Entity entity = world.spawn(Health{1});
    EXPECT_CHECK(world.add(entity, Material{"mist", NAN}), "Material", "NaN");
    EXPECT_CHECK(world.spawn(Material{"mist", NAN}), "Material");
    EXPECT_EQ(world.entity_count(), 1U);
    EXPECT_FALSE(world.has<Material>(entity));
}

TEST(ChunkComponent, HasOneValueForEachChunk) {
    World world;
    std::vector<Entity> all(5000);
    world.instantiate(world.spawn(Prefab{}, Health{}, Bounds{99}), all);
    for (const Entity entity : all) world.get<Health>(entity).points = static_cast<int>(entity.index);

    world.query<Bounds, const Health>().each_chunk([](Bounds& bounds, std::span<const Health> healths) {
        EXPECT_EQ(bounds.largest, -1);
        bounds.largest = healths.back().points;
    });
    EXPECT_EQ(&world.get<Bounds>(all[0]), &world.get<Bounds>(all[1]));
    EXPECT_LT(world.get<Bounds>(all.front()).largest, world.get<Bounds>(all.back()).largest);
    world.query<const Bounds, const Health>().each(
        [](const Bounds& bounds, const Health& health) { EXPECT_LE(health.points, bounds.largest); });
}

TEST(Cleanup, OutlivesADestroyUntilTheLastIsRemoved) {
    World world;
    const Entity entity = world.spawn(Tracked{}, Handle{4});
    EXPECT_FALSE(world.has<Handle>(world.instantiate(entity)));
    EXPECT_TRUE(world.destroy(entity));
    EXPECT_EQ(Tracked::alive, 1);

    EXPECT_FALSE(world.alive(entity));
    EXPECT_FALSE(world.destroy(entity));
    EXPECT_CHECK(world.add(entity, Hungry{}), "is dead");
    EXPECT_TRUE(world.query<Handle>().empty());
    EXPECT_EQ(entities_of(world.query<With<Handle, Destroyed>>()), std::vector{entity});
    EXPECT_EQ(world.get<Handle>(entity).number, 4);

    EXPECT_NE(world.spawn().index, entity.index);
    EXPECT_TRUE(world.remove<Handle>(entity));
    EXPECT_FALSE(world.has<Destroyed>(entity));
    EXPECT_EQ(world.spawn().index, entity.index);
}

struct Body {
    using ShoalTerms = Aspect<Position, const Velocity, Without<Asleep>>;
    Position& position;
    const Velocity& velocity;

    void step() const { position.x += velocity.x; }
};

struct Fighter {
    using ShoalTerms = Aspect<Body, Optional<Health>>;
    Body body;
    Health* health;
};

TEST(Aspect, BundlesTermsAndNests) {
    World world;
    const Entity plain = world.spawn(Position{}, Velocity{1});
    const Entity fighter = world.spawn(Position{}, Velocity{2}, Health{5});
    const Entity sleeper = world.spawn(Position{}, Velocity{3}, Asleep{});

    world.query<Body>().par_each([](Body body) { body.step(); });
    world.query<Body>().each_chunk([](Rows<Body> bodies) {
        for (std::size_t row = 0; row < bodies.size(); ++row) bodies[row].step();
    });
    world.query<Fighter>().each([](const Fighter& each) {
        if (each.health) each.health->points += static_cast<int>(each.body.position.x);
    });
    EXPECT_EQ(world.get<Position>(plain).x, 2);
    EXPECT_EQ(world.get<Health>(fighter).points, 9);
    EXPECT_EQ(world.get<Position>(sleeper).x, 0);
}

TEST(Aspect, DeclaresItsAccess) {
    JobSystem jobs({.threads = 4});
    World world(jobs);
    const Entity entity = world.spawn(Position{}, Velocity{1});
    Schedule schedule(world);
    float seen = 0;
    schedule.add("move", [](Query<Body> bodies) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        bodies.each([](Body body) { body.step(); });
    });
    schedule.add("look", [&](Lookup<const Position> positions) { seen = positions[entity].x; });
    schedule.add("unrelated", [] {});
    schedule.run();
    EXPECT_EQ(seen, 1);
}

TEST(Enableable, ThreadsThatAgreeOnABitDoNotUndoEachOther) {
    std::vector<std::uint64_t> words(2000);
    const auto set_all = [&] {
        for (std::size_t bit = 0; bit < 64 * words.size(); ++bit)
            detail::Bit(words.data(), bit).set_from_any_thread(true);
    };
    std::thread other(set_all);
    set_all();
    other.join();
    EXPECT_EQ(std::ranges::count(words, UINT64_MAX), 2000);
}

}  // namespace
