#include "ecs/model_kinds.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;
using namespace parts;

/// What a world has, also of the types that no hash sees, in its order.
std::vector<std::pair<Entity, Record>> contents_of(const World& world) {
    std::vector<std::pair<Entity, Record>> contents;
    world.each_entity([&](Entity entity) { contents.emplace_back(entity, record_of(world, entity)); });
    return contents;
}

void stir(World& world, unsigned& state, int steps) {
    const auto pick = [&](std::size_t bound) { return static_cast<int>(mix_bits(++state) % bound); };
    for (int step = 0; step < steps; ++step) {
        std::vector<Entity> all = entities_of(world.query<Including<Prefab, Disabled>>());
        if (all.size() < 3) all.push_back(world.spawn(make<Bulky>(step), Tracked(step)));
        const Entity entity = all[pick(all.size())];
        const int action = pick(kind_count + 5);
        for_each_kind([&]<class T>(int index) {
            if (index == action) pick(4) == 0 ? void(world.remove<T>(entity)) : world.add(entity, make<T>(step));
        });
        if (action == kind_count) world.instantiate(entity, pick(60));
        if (action == kind_count + 1 && world.has<Stunned>(entity)) world.set_enabled<Stunned>(entity, false);
        for (int i = 0; action > kind_count + 1 && i < 12; ++i) world.destroy(all[pick(all.size())]);
    }
}

TEST(Snapshots, EveryKindOfComponentComesBackInAnyOrderAndIntoAnyWorld) {
    const int tracked_before = Tracked::alive;
    for (unsigned seed = 0; seed < 3; ++seed) {
        World world;
        World other;
        History history(world);
        Snapshot snapshot;
        unsigned state = seed << 20;
        std::vector<std::vector<std::pair<Entity, Record>>> expected;
        std::vector<std::uint64_t> hashes;
        for (int tick = 0; tick < 12; ++tick) {
            stir(world, state, tick % 3 == 0 ? 150 : tick % 3);
            ASSERT_TRUE(history.record(tick));
            expected.push_back(contents_of(world));
            hashes.push_back(world.state_hash());
        }
        for (const int tick : {11, 0, 7, 8, 2, 10, 4}) {
            EXPECT_EQ(history.restore(tick), tick);
            ASSERT_TRUE(snapshot.capture(world));
            snapshot.restore(other);
            for (World* each : {&world, &other}) {
                ASSERT_TRUE(contents_of(*each) == expected[tick]) << seed << " " << tick;
                ASSERT_EQ(each->state_hash(), hashes[tick]);
                stir(*each, state, 20);
            }
        }
    }
    EXPECT_EQ(Tracked::alive, tracked_before);
}

struct Scenery {
    static constexpr bool shoal_transient = true;
    int frames = 0;
};
SHOAL_REFLECT(Scenery, frames);

TEST(Snapshots, SingletonsKeepTheirAddressesAndTransientOnesTheirValues) {
    Snapshot snapshot;
    World world;
    const Name& name = world.set_singleton(Name{std::string(50, 'a')});
    const Health& health = world.set_singleton(Health{1});
    Scenery& scenery = world.set_singleton(Scenery{1});
    ASSERT_TRUE(snapshot.capture(world));
    const std::uint64_t hash = world.state_hash();

    world.set_singleton(Name{"b"});
    world.remove_singleton<Health>();
    world.set_singleton(Tracked(2));
    scenery.frames = 2;
    snapshot.restore(world);
    EXPECT_EQ(name.text, std::string(50, 'a'));
    EXPECT_EQ(&world.singleton<Health>(), &health);
    EXPECT_FALSE(world.has_singleton<Tracked>());
    EXPECT_EQ(scenery.frames, 2);
    EXPECT_EQ(world.state_hash(), hash);
}

TEST(Snapshots, WhatCannotBeHeldIsNamedAndTheOldSnapshotStays) {
    World world;
    Snapshot snapshot;
    EXPECT_CHECK(snapshot.restore(world), "captured nothing");
    const Entity entity = world.spawn(Health{1});
    ASSERT_TRUE(snapshot.capture(world));
    EXPECT_CHECK(world.query<Health>().each([&](Health&) { snapshot.restore(world); }),
                 "restore the world while a query iterates");

    world.add(entity, std::make_unique<int>());
    EXPECT_ERROR(snapshot.capture(world), "the component std::unique_ptr<int", "cannot be copied");
    snapshot.restore(world);
    world.set_singleton(std::make_unique<int>());
    EXPECT_ERROR(snapshot.capture(world), "the singleton std::unique_ptr<int", "shoal_transient");
    world.remove_singleton<std::unique_ptr<int>>();

    Schedule schedule(world);
    schedule.add("late", [](Commands& commands) { commands.spawn(Hungry{}); }).apply_at_start_of(groups::simulation);
    schedule.run();
    EXPECT_ERROR(snapshot.capture(world), "commands of system 'late' are still waiting");
    snapshot.restore(world);
    schedule.run();
    EXPECT_EQ(contents_of(world).size(), 1U);
}

TEST(Snapshots, ACopyThatThrowsLeavesTheWorldAsItWas) {
    World world;
    world.instantiate(world.spawn(Tracked(1), Health{}), 9);
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(world));
    world.spawn(Tracked(2));
    const auto expected = contents_of(world);
    Tracked::copies_left = 5;
    EXPECT_THROW(snapshot.restore(world), std::bad_alloc);
    EXPECT_TRUE(contents_of(world) == expected);
    Tracked::copies_left = 5;
    EXPECT_THROW(static_cast<void>(snapshot.capture(world)), std::bad_alloc);
    EXPECT_TRUE(snapshot.empty());
}

TEST(Snapshots, TheSimulationIsTurnedBackButPresentationSeesEverythingChange) {
    World world;
    Schedule schedule(world);
    const Entity moved = world.spawn(Health{}, Hungry{});
    world.spawn(Health{});
    struct Seen {
        std::size_t changed = 0;
        std::vector<int> events;
    } simulated, presented;
    const auto looker = [](Seen& seen) {
        return [&seen](Query<const Health, Changed<Health>> changed, EventReader<int>& reader) {
            const Events<int> events = reader.read();
            seen = {changed.count(), {events.begin(), events.end()}};
        };
    };
    schedule.add("show", looker(presented)).in(groups::presentation);
    schedule.add("think", looker(simulated));
    const auto frame = [&] {
        schedule.run();
        schedule.run(groups::presentation);
    };
    frame();
    ++world.get<Health>(moved).points;
    send_event(world, 7);
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(world));

    // The snapshot is restored many times, since a clock that doubled with each restore would overflow.
    for (int round = 0; round < 100; ++round) {
        frame();
        send_event(world, 8);
        schedule.set_enabled("think", false);
        snapshot.restore(world);
        frame();
        ASSERT_EQ(std::tie(simulated.changed, simulated.events), std::tuple(1U, std::vector{7}));
        ASSERT_EQ(std::tie(presented.changed, presented.events), std::tuple(2U, std::vector<int>()));
    }
}

TEST(Snapshots, WhatASystemCreatesIsNeitherLostNorMadeTwice) {
    struct Founder {
        static void create(World& world) { world.spawn(Hungry{}); }
        void update() {}
    };
    World first;
    World second;
    Schedule first_schedule(first);
    Schedule second_schedule(second);
    first_schedule.add("found", Founder());
    second_schedule.add("found", Founder());
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(first));
    snapshot.restore(second);
    second_schedule.run();
    EXPECT_EQ(second.entity_count(), 1U);
}

TEST(History, SharesWhatHasNotChangedAndMissesNoWrite) {
    World world;
    const Entity first = world.spawn(Position{}, Velocity{}, Name{"a"});
    world.instantiate(first, 50'000);
    Position& position = world.get<Position>(first);
    Name& name = world.get<Name>(first);
    History history(world);
    ASSERT_TRUE(history.record(0));
    const std::size_t whole = history.bytes();
    EXPECT_GT(whole, 50'000 * (2 * sizeof(Position) + sizeof(Name)));

    // Neither a write through an old reference, nor a query that could write and does not, misleads the History.
    position.x = 1;
    name.text = "b";
    world.query<Velocity>().each([](Velocity& /*velocity*/) {});
    ASSERT_TRUE(history.record(1));
    EXPECT_LT(history.bytes(), whole + whole / 50);
    world.query<Velocity>().each([](Velocity& velocity) { velocity.y = 2; });
    ASSERT_TRUE(history.record(2));
    EXPECT_NEAR(static_cast<double>(history.bytes() - whole), 50'000 * sizeof(Velocity),
                static_cast<double>(whole) / 50);

    history.restore(0);
    history.restore(1);
    EXPECT_EQ(std::tuple(world.get<Position>(first).x, world.get<Name>(first).text, world.get<Velocity>(first).y),
              std::tuple(1, "b", 0));
}

TEST(History, KeepsWithinItsLimitsAndBranches) {
    World world;
    using Large = std::array<int, 750>;
    const Entity entity = world.spawn(Health{}, Large{});
    History few(world, {.max_snapshots = 3});
    History small(world, {.max_bytes = 2 * sizeof(Large) + 1000});
    for (int tick = 0; tick < 20; tick += 2) {
        world.add(entity, Large{tick});
        ASSERT_TRUE(few.record(tick) && small.record(tick));
    }
    EXPECT_TRUE(std::ranges::equal(few.ticks(), std::array{14U, 16U, 18U}));
    EXPECT_TRUE(std::ranges::equal(small.ticks(), std::array{16U, 18U}));
    EXPECT_EQ(few.restore(13), std::nullopt);
    EXPECT_EQ(few.restore(15), 14U);
    EXPECT_EQ(world.get<Large>(entity)[0], 14);
    ASSERT_TRUE(few.record(15));
    EXPECT_TRUE(std::ranges::equal(few.ticks(), std::array{14U, 15U}));
}

struct Leader {
    static constexpr auto shoal_kind = ComponentKind::shared;
    Entity entity;
    bool operator==(const Leader&) const = default;
};
SHOAL_REFLECT(Leader, entity);

TEST(CopyingEntities, ReferencesLeadToTheCopiesOrToNobody) {
    World from;
    const Entity outsider = from.spawn();
    const Entity ship = from.spawn(Name{"ship"}, Target{outsider}, Handle{1}, Stunned{2});
    const Entity gun = from.spawn(Target{ship}, Leader{ship});
    const Entity escort = from.spawn(Target{gun}, Prefab{});
    from.set_enabled<Stunned>(ship, false);
    ASSERT_TRUE(from.set_parent(ship, outsider) && from.set_parent(gun, ship));

    World to;
    to.instantiate(to.spawn(), 10);
    int hooks = 0;
    to.on_add<Target>(
        [&](Entity /*entity*/, Target& target) { hooks += !target.entity || target.entity.index > 10 ? 1 : 100; });
    const std::vector<Entity> copies = *copy_entities(from, std::array{escort, ship, gun}, to);
    EXPECT_EQ(std::tuple(to.entity_count(), hooks), std::tuple(14U, 3));
    EXPECT_EQ(children_of(to, copies[1]), std::vector{copies[2]});
    EXPECT_EQ(to.get<Target>(copies[0]).entity, copies[2]);
    EXPECT_EQ(to.get<Target>(copies[1]).entity, Entity{});
    EXPECT_EQ(to.get<Leader>(copies[2]).entity, copies[1]);
    EXPECT_TRUE(to.has<Prefab>(copies[0]) && to.has<Stunned>(copies[1]) && to.get<Name>(copies[1]).text == "ship");
    EXPECT_FALSE(to.has<Parent>(copies[1]) || to.has<Handle>(copies[1]) || to.enabled<Stunned>(copies[1]));

    EXPECT_EQ(
        from.get<Target>(children_of(from, copy_entities(from, std::array{ship}, from)->at(0)).at(0)).entity.index, 4U);
    from.add(gun, std::make_unique<int>());
    EXPECT_ERROR(copy_entities(from, std::array{ship}, to), "unique_ptr", "cannot be copied");
    EXPECT_EQ(to.entity_count(), 14U);
}

}  // namespace
