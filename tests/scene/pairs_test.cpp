// Sparse components and relations in scenes, saves and replays.

#include <shoal/core/input_file.hpp>

#include "scene/ties.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

// What some types become in a program's next version.
namespace later {
struct Smoulders {
    int heat = 0;
};
SHOAL_REFLECT(Smoulders, heat);
struct Peckish {
    static constexpr auto shoal_kind = shoal::ComponentKind::sparse;
};
SHOAL_REFLECT(Peckish);
struct Adores {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_target = true};
};
SHOAL_REFLECT(Adores);
}  // namespace later

namespace pairs_test {

using namespace shoal;
using namespace game;
using Entities = std::vector<Entity>;

Entities listed(const RelatedEntities& range) { return {range.begin(), range.end()}; }

Status add_scene(App& app, std::string_view text) {
    const Result<Scene> scene = Scene::parse(text, "level.toml");
    return scene ? scene->add_to(app) : scene.error();
}

TEST(PairsInScenes, NameTheirTargetsAndOverrideThoseOfPrefabs) {
    App app({.threads = 1});
    World& world = app.world();
    const Status added = add_scene(app, *read_file(SAMPLES "pairs.toml", 1 << 20));
    ASSERT_TRUE(added) << added.error().message;
    const auto named = [&](std::string_view name) { return *world.singleton<Names>().find(name); };
    const Entity king = named("king");
    const Entity queen = named("queen");
    const Entity rebel = named("rebel");
    EXPECT_EQ(world.related<Trades>(queen, king)->price, 7);
    EXPECT_EQ(listed(world.targets<Admires>(rebel)), (Entities{rebel, queen}));
    EXPECT_EQ(listed(world.targets<Follows>(rebel)), Entities{queen});
    EXPECT_EQ(world.related<Follows>(rebel, queen)->distance, 3);
    EXPECT_EQ(world.related<Carries>(rebel, named("rebel/sword"))->count, 2);
    EXPECT_FALSE(world.has<Ablaze>(rebel));

    const Entities guards = world.query<>().where_related<Follows>(king).entities();
    EXPECT_EQ(guards.size(), 3U);
    for (const Entity guard : guards) {
        EXPECT_EQ(listed(world.targets<Admires>(guard)), (Entities{queen, king}));
        EXPECT_GE(world.get<Ablaze>(guard).heat, 10);
        const Entity sword = world.targets<Carries>(guard).first();
        EXPECT_TRUE(world.has<Wanted>(sword) && world.get<Parent>(sword).entity == guard);
    }
}

TEST(PairsInScenes, AMistakeIsAnErrorWithItsPlace) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"[entities.b]\nAdmires = 'aa'", "3:11: "},
        {"[entities.b]\nAdmires = 3", "Admires must be a target's name"},
        {"[entities.b]\nAdmires = ['a', 'A']", "names 'A' twice"},
        {"[entities.b]\nFollows = ['a', 'b']", "Follows allows one target"},
        {"[entities.b]\nCarries.a = 0", "too few"},
        {"[entities.b]\nCarries.count = 3", "a pair needs a target"},
        {"[singletons]\nCarries = 3", "belongs on an entity"},
        {"[spawners.s]\ncount = 2\nCarries = 'a'", "a spawner makes many"},
        {"[entities.b]\nAblaze = -1", "too cold"},
        {"[entities.b]\nCarries = 'a'\n[entities.c]\nCarries = 'a'", "has a source already"},
        {"Trades.b = 1\n[entities.b]\nTrades.a = 2", "another value"},
        {"Carries = 'p'\n[prefabs.p]", "the prefab would die"},
        {"[spawners.s]\ncount = 1\nbetween.Carries = [1, 2]", "'between' needs"}};
    for (const auto& [text, phrase] : mistakes) {
        App app({.threads = 1});
        EXPECT_ERROR(add_scene(app, std::string("[entities.a]\n") + text), "level.toml:", phrase);
        EXPECT_EQ(app.world().entity_count(), 0U);
    }
}

TEST(PairsInSaves, ALoadedGameGoesOnAsTheOriginalOnAnyThreadCount) {
    const support::TempFolder folder;
    App original({.threads = 1});
    build(original, 3);
    add_ties(original);
    for (int round = 0; round < 8; ++round) {
        run(original, 7);
        ASSERT_TRUE(save_world(original.world(), folder.path("a")));
        App loaded({.threads = 1 + round % 3});
        add_systems(loaded);
        add_ties(loaded);
        const Result<LoadReport> report = load_world(loaded.world(), folder.path("a"));
        ASSERT_TRUE(report) << report.error().message;
        EXPECT_EQ(loaded.world().state_hash(), original.world().state_hash());
        EXPECT_EQ(run(loaded, 5), run(original, 5));
    }
}

TEST(PairsInSaves, TheFrozenSaveOfVersion3GoesOnAsItDid) {
    App app({.threads = 1});
    add_systems(app);
    add_ties(app);
    ASSERT_TRUE(load_world(app.world(), SAMPLES "version3.save"));
    App fresh({.threads = 1});
    build(fresh, 4);
    add_ties(fresh);
    EXPECT_EQ(app.world().state_hash(), run(fresh, 14));
    run(app, 20);
    EXPECT_EQ(app.world().singleton<Tally>().heard, 0x4c53bd47ed9287c4U);
}

TEST(PairsInSaves, AComponentMayBecomeSparseOrPlainAndARelationMayNotLosePairs) {
    const support::TempFolder folder;
    World world;
    Entities all(300);
    world.instantiate(world.spawn(Prefab{}, Hungry{}, Banner{}), all);
    world.add(all[200], Ablaze{4});
    world.relate<Admires>(all[0], all[1]);
    world.relate<Admires>(all[0], all[2]);
    ASSERT_TRUE(save_world(world, folder.path("a")));
    World loaded;
    const auto load = [&](const char* from, const char* to) {
        return load_world(loaded, folder.path("a"), {.renamed = {{from, to}}});
    };

    ASSERT_TRUE(load("Ablaze", "Smoulders"));
    EXPECT_EQ(loaded.query<With<later::Smoulders>>().entities(), Entities{all[200]});
    EXPECT_EQ(loaded.get<later::Smoulders>(all[200]).heat, 4);
    ASSERT_TRUE(load("Hungry", "Peckish"));
    EXPECT_EQ(loaded.query<later::Peckish>().entities(), all);
    ASSERT_TRUE(load("Admires", ""));
    EXPECT_FALSE(loaded.has<Admires>(all[0]));
    EXPECT_ERROR(load("Ablaze", "Destroyed"), "the world keeps Destroyed itself");
    EXPECT_ERROR(load("Admires", "Adores"), "several targets", "Adores allows one");
    EXPECT_ERROR(load("Admires", "Trades"), "Trades is symmetric in this program");
    EXPECT_ERROR(load("Admires", "Wanted"), "is a relation in the file");
    world.get<Ablaze>(all[200]).heat = -1;
    EXPECT_ERROR(save_world(world, folder.path("a")), "wrong Ablaze", "too cold");
}

TEST(PairsInSaves, AComponentThatIsNoLongerSparseIsChargedForTheArchetypesThatItMakes) {
    const support::TempFolder folder;
    World world;
    Schedule schedule(world);
    schedule.add("watch", [](Query<Changed<Wanted>>) {});
    for (int i = 0; i < 200; ++i) world.spawn(Team{std::to_string(i)}, Ablaze{});
    schedule.run();
    world.add(world.query<>(), Wanted{});
    ASSERT_TRUE(save_world(world, folder.path("a")));
    World loaded;
    LoadOptions options{.max_bytes = 8 << 20};
    EXPECT_TRUE(load_world(loaded, folder.path("a"), options));
    options.renamed = {{"Ablaze", "Smoulders"}};
    EXPECT_ERROR(load_world(loaded, folder.path("a"), options), "bytes in memory");
    options.max_bytes = 32 << 20;
    ASSERT_TRUE(load_world(loaded, folder.path("a"), options));
    EXPECT_EQ((loaded.query<With<later::Smoulders, Wanted>>().count()), 200U);
}

TEST(PairsInReplays, ADesyncNamesTheRelation) {
    const support::TempFolder folder;
    const auto start = [](App& app) {
        build(app, 5);
        add_ties(app);
    };
    App recorded({.threads = 1});
    start(recorded);
    Recorder& recorder = recorded.observe<Recorder>();
    run(recorded, 30);
    ASSERT_TRUE(recorder.write(folder.path("a")));

    App app({.threads = 2});
    start(app);
    app.add_system("fault", [](World& world, const Time& time, const Dice& dice) {
        if (time.tick == 24) world.relate<Trades>(dice.bullet, dice.bullet);
    });
    const Replay& replay = app.observe<Replay>(*Recording::read(folder.path("a")));
    run(app, 30);
    EXPECT_ERROR(replay.status(), "after tick 25, in Trades");
}

}  // namespace pairs_test
