#include <algorithm>
#include <numeric>

#include "ecs/components.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

template <class... Terms>
std::vector<Entity> matches(World& world) {
    std::vector<Entity> found;
    world.query<Terms...>().each_chunk([&](Chunk chunk, auto... /*spans*/) {
        found.insert(found.end(), chunk.entities.begin(), chunk.entities.end());
    });
    return found;
}

TEST(Query, TermsSelectEntities) {
    World world;
    const Entity plain = world.spawn(Position{});
    const Entity hungry = world.spawn(Position{}, Hungry{});
    const Entity moving = world.spawn(Position{}, Velocity{}, Asleep{});
    const Entity prefab = world.spawn(Position{}, Prefab{});
    const auto found = [&]<class... Terms>() {
        std::vector<Entity> entities;
        world.query<Terms...>().each([&](Entity entity) { entities.push_back(entity); });
        return entities;
    };
    using List = std::vector<Entity>;
    EXPECT_EQ(found.operator()<>(), (List{plain, hungry, moving}));
    EXPECT_EQ(found.operator()<Hungry>(), (List{hungry}));
    EXPECT_EQ((found.operator()<With<Position, Velocity>>()), (List{moving}));
    EXPECT_EQ((found.operator()<Without<Hungry, Velocity>>()), (List{plain}));
    EXPECT_EQ((found.operator()<AnyOf<Hungry, Velocity>>()), (List{hungry, moving}));
    EXPECT_EQ((found.operator()<AnyOf<Hungry, Velocity>, AnyOf<Asleep, Name>>()), (List{moving}));
    EXPECT_EQ(found.operator()<Prefab>(), (List{prefab}));
    EXPECT_EQ((matches<Position, Optional<Prefab>>(world)), (List{plain, hungry, moving, prefab}));
}

TEST(Query, OptionalComponentsAreNullWhereAbsent) {
    World world;
    world.spawn(Health{1});
    world.spawn(Health{2}, Velocity{5}, Hungry{});
    world.query<Health, Optional<const Velocity>, Optional<Hungry>>().each(
        [](Health& health, const Velocity* v, const Hungry* tag) {
            EXPECT_EQ(v ? v->x : 0, health.points == 2 ? 5 : 0);
            EXPECT_EQ(tag != nullptr, health.points == 2);
        });
    std::vector<std::size_t> sizes;
    world.query<Health, Optional<Velocity>>().each_chunk(
        [&](std::span<Health>, std::span<Velocity> v) { sizes.push_back(v.size()); });
    EXPECT_EQ(sizes, (std::vector<std::size_t>{0, 1}));
}

TEST(Query, AKeptQuerySeesLaterArchetypes) {
    World world;
    const Query<const Health> query = world.query<const Health>();
    EXPECT_TRUE(query.empty());
    world.spawn(Health{}, Hungry{});
    world.spawn(Name{}, Health{});
    EXPECT_EQ(query.count(), 2U);
}

template <class Other>
void expect_aligned_chunks_of_128_rows() {
    World world;
    world.instantiate(world.spawn(Prefab{}, Position{}, Other{}), 3000);
    world.query<Position, Other>().each_chunk([&](Chunk chunk, std::span<Position> a, std::span<Other> b) {
        for (const void* array : std::initializer_list<const void*>{a.data(), b.data(), chunk.entities.data()}) {
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(array) % 64, 0U);
        }
        EXPECT_EQ(chunk.size(), std::min<std::size_t>(128, 3000 - chunk.first));
    });
}

TEST(Query, ChunksAreAlignedAndHaveTheSameRowsWhateverTheSizesOfTheirTypes) {
    struct alignas(64) Wide {
        char byte;
    };
    expect_aligned_chunks_of_128_rows<char>();
    expect_aligned_chunks_of_128_rows<Velocity>();
    expect_aligned_chunks_of_128_rows<Wide>();
    expect_aligned_chunks_of_128_rows<Name>();
    expect_aligned_chunks_of_128_rows<std::array<char, 333>>();
    expect_aligned_chunks_of_128_rows<std::array<char, 5001>>();
}

TEST(Query, EveryWayOfIteratingVisitsEachEntityOnce) {
    for (const int threads : {1, 2, 8}) {
        JobSystem jobs({.threads = threads});
        World world(jobs);
        world.instantiate(world.spawn(Health{}), 40'000);
        world.destroy(world.spawn(Health{}, Asleep{}));
        world.instantiate(world.spawn(Health{}, std::array<char, 333>{}), 700);
        world.spawn(Health{}, Hungry{});
        world.instantiate(world.spawn(Health{}, Position{}), 671);
        const std::vector<Entity> order = matches<Health>(world);
        const Query<Health> query = world.query<Health>();

        query.each([](Health& health) { ++health.points; });
        for (const std::size_t batch : {0, 1, 1000, 100'000}) {
            query.par_each([](Health& health) { ++health.points; }, batch);
            std::vector<Entity> flat(order.size());
            query.par_each_chunk(
                [&](Chunk chunk, std::span<Health> healths) {
                    std::ranges::copy(chunk.entities, &flat[chunk.first]);
                    for (Health& health : healths) ++health.points;
                },
                batch);
            EXPECT_EQ(flat, order);
        }
        EXPECT_TRUE(std::ranges::all_of(order, [&](Entity entity) { return world.get<Health>(entity).points == 9; }));
        EXPECT_EQ(order.size(), world.entity_count());
    }
}

TEST(Query, JobsLookUpOtherEntities) {
    struct Target {
        Entity entity;
    };
    JobSystem jobs({.threads = 4});
    World world(jobs);
    for (int i = 0; i < 10'000; ++i) world.spawn(Position{}, Target{world.spawn(Health{i})});
    world.destroy({0, 1});

    const Lookup<const Health> healths = world.lookup<const Health>();
    world.query<Position, const Target>().par_each([&](Position& position, const Target& target) {
        const Health* health = healths.try_get(target.entity);
        position.x = health ? static_cast<float>(health->points) : -1;
    });
    float expected = 0;
    world.query<const Position>().each([&](const Position& position) {
        ASSERT_EQ(position.x, expected == 0 ? -1 : expected);
        ++expected;
    });
    EXPECT_EQ(expected, 10'000);
}

TEST(Query, AStructuralChangeWhileIteratingSaysWhatToDoInstead) {
    World world;
    const Entity entity = world.spawn(Health{1});
    const Query<Health> query = world.query<Health>();
    EXPECT_CHECK(query.each([&](Health&) { world.destroy(entity); }), "cannot destroy", "after the loop");
    EXPECT_CHECK(query.each([&](Health&) { world.spawn(); }), "cannot spawn");
    EXPECT_CHECK(query.each_chunk([&](std::span<Health>) { world.instantiate(entity); }), "cannot instantiate");
    EXPECT_CHECK(query.par_each([&](Health&) { world.add<Hungry>(entity); }), "cannot add parts::Hungry");
    EXPECT_CHECK(query.each([&](Health&) { world.remove<Health>(entity); }), "cannot remove parts::Health");
    EXPECT_CHECK(query.each([&](Health&) { world.set_singleton(Name{}); }), "cannot add the singleton");
    EXPECT_CHECK(query.each([&](Health&) { world.add(entity, Health{2}); }), "cannot add parts::Health", "Commands");
    EXPECT_EQ(world.get<Health>(entity).points, 1);
    EXPECT_TRUE(world.destroy(entity));
}

TEST(Query, OrderDoesNotDependOnArchetypesThatAreEmpty) {
    const auto run = [](bool detour) {
        World world;
        const auto early = world.query<With<Health>>();
        const Entity a = world.spawn(Health{1});
        const Entity b = world.spawn(Health{2});
        const Entity c = world.spawn(Health{3});
        if (detour) {
            world.add(c, Position{});
            world.remove<Position>(c);
        }
        world.add(b, Hungry{});
        world.add(a, Position{});
        EXPECT_EQ(entities_of(early), (std::vector{c, b, a}));
        EXPECT_EQ(entities_of(world.query<Without<Name>>()), entities_of(early));
        return world.state_hash();
    };
    EXPECT_EQ(run(true), run(false));
}

TEST(Query, OneThatIsMadeLateFindsAnArchetypeThatWasEmptyThen) {
    World world;
    world.destroy(world.spawn(Health{}));
    const auto query = world.query<With<Health>>();
    const Entity entity = world.spawn(Health{});
    EXPECT_EQ(entities_of(query), std::vector{entity});
}

}  // namespace
