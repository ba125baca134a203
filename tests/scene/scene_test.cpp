#include <set>
#include <thread>

#include "scene/game.hpp"
#include "support/checks.hpp"
#include "support/plain_hash.hpp"
#include "support/temp_folder.hpp"

namespace mine {
/// A program's own type that hides shoal::Velocity in scenes.
struct Velocity {
    float x = 0, y = 0;
};
SHOAL_REFLECT(Velocity, x, y);
struct Name {
    std::string text;
};
SHOAL_REFLECT(Name, text);
struct Twin {};
SHOAL_REFLECT(Twin);

struct Gauge {
    int level = 0;
    int most = 0;
    shoal::Status shoal_validate() const { return level <= most ? shoal::Status() : shoal::Error{"over the top"}; }
};
SHOAL_REFLECT(Gauge, level, most);

/// An authoring component, which the tests give a baker.
struct Sprite {
    std::string file;
    std::string follows;
};
SHOAL_REFLECT(Sprite, file, follows);

// Each compiles, as long as no C++ uses it as a component.
struct EmptyShared {
    static constexpr auto shoal_kind = shoal::ComponentKind::shared;
    bool operator==(const EmptyShared&) const = default;
};
SHOAL_REFLECT(EmptyShared);
struct OwningChunk {
    static constexpr auto shoal_kind = shoal::ComponentKind::chunk;
    std::string text;
};
SHOAL_REFLECT(OwningChunk, text);
struct Unmovable {
    Unmovable() = default;
    Unmovable(const Unmovable&) = default;
    Unmovable(Unmovable&&) = delete;
    std::string text;
};
SHOAL_REFLECT(Unmovable, text);
}  // namespace mine

namespace yours {
struct Twin {};
SHOAL_REFLECT(Twin);
}  // namespace yours

namespace {

using namespace shoal;
using namespace game;

class Scenes : public testing::Test {
protected:
    App app{{.threads = 1}};
    World& world = app.world();

    Scenes() { add_systems(app); }

    Status add(std::string_view text, const SceneOptions& options = {}) {
        const Result<Scene> scene = Scene::parse(text, "level.toml");
        return scene ? scene->add_to(app, options) : scene.error();
    }

    Entity named(std::string_view name) const { return *world.singleton<Names>().find(name); }

    static std::string hash_of(std::string_view text) {
        App fresh({.threads = 1});
        add_systems(fresh);
        const Result<Scene> scene = Scene::parse(text, "level.toml");
        const Status added = scene ? scene->add_to(fresh) : scene.error();
        return added ? std::to_string(fresh.world().state_hash()) : added.error().message;
    }

    const std::string sample = *read_file(SAMPLES "version1.toml", 1 << 20);
};

TEST_F(Scenes, TheFrozenSceneOfVersion1BuildsWhatItSays) {
    const Status added = add(sample);
    ASSERT_TRUE(added) << added.error().message;
    EXPECT_EQ(world.singleton<Seed>().value, 7U);
    EXPECT_EQ(world.singleton<Storm>().strength, 2.5F);
    EXPECT_EQ(world.singleton<Dice>().pace, 4);
    EXPECT_EQ(world.singleton<Dice>().bullet, named("prefab:bullet"));
    EXPECT_EQ(world.get<Pool>(named("prefab:bullet")).when_empty, WhenEmpty::reclaim_oldest);
    EXPECT_TRUE(world.has<Prefab>(named("prefab:cruiser/flag")));

    const Entity flagship = named("旗艦");
    const Entity gun = named("旗艦/gun");
    const Health& health = world.get<Health>(flagship);
    EXPECT_EQ(std::tie(health.points, health.mood, health.luck), std::tuple(30, Mood::angry, 1.0));
    EXPECT_FALSE(world.has<Stunned>(flagship) || world.has<Prefab>(flagship) || world.has<Angles>(flagship));
    EXPECT_EQ(world.get<Team>(flagship), (Team{"red", 1.5F}));
    EXPECT_EQ(world.get<Hunts>(flagship).prey, gun);
    EXPECT_EQ(world.get<Hunts>(gun).prey, flagship);
    EXPECT_EQ(world.get<Scale>(gun).value, vec3(2));
    EXPECT_EQ(world.get<Diary>(named("旗艦/flag")).volumes.at(0).title, "inner");
    EXPECT_LT(glm::distance(world.get<Rotation>(flagship).value * vec3(0, 0, 1), vec3(1, 0, 0)), 1e-6F);

    const Entity escort = named("ESCORT");
    EXPECT_EQ(world.get<Parent>(escort).entity, flagship);
    EXPECT_EQ(world.get<Hunts>(escort).prey, named("旗艦/flag"));
    EXPECT_TRUE(world.get<Stunned>(escort).badly && !world.enabled<Stunned>(escort));

    std::set<float> places;
    world.query<const Position, const Health, const Hunts, Stunned>().each(
        [&](Entity ship, const Position& position, const Health& own, const Hunts& hunts, Stunned&) {
            EXPECT_TRUE(std::abs(position.value.x) <= 5 && position.value.y == 0 && own.points >= 1 &&
                        own.points <= 100 && own.mood == Mood::angry);
            EXPECT_EQ(world.get<const Parent>(hunts.prey).entity, ship);
            places.insert(position.value.x);
        });
    EXPECT_EQ(places.size(), 4U);
    EXPECT_EQ(support::plain_hash(world), 0xc6ff2703c4025ff3U);

    app.schedule().set_enabled("churn", false);
    app.tick();
    EXPECT_EQ(world.get<LocalToWorld>(gun).value[3], vec3(5, 1, 0));
    EXPECT_EQ(pool_counts(world, named("prefab:bullet")).lent, 3U);
}

TEST_F(Scenes, TheUsualWaysOfSavingAFileGiveOneWorld) {
    const std::string clean = hash_of(sample);
    ASSERT_TRUE(std::isdigit(clean[0])) << clean;
    const auto with = [&](std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
        std::string text = sample;
        for (const auto& [from, to] : changes) {
            EXPECT_NE(text.find(from), std::string::npos) << from;
            for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
                text.replace(at, from.size(), to);
        }
        return hash_of(text);
    };

    EXPECT_EQ(hash_of("\xEF\xBB\xBF" + sample), clean);
    EXPECT_EQ(hash_of(sample.substr(0, sample.size() - 1)), clean);
    EXPECT_EQ(with({{"\n", "\r\n"}}), clean);
    EXPECT_EQ(with({{" = ", "\t=\t"}, {"\n", "  \n  "}}), clean);
    EXPECT_EQ(with({{"\"", "'"}}), clean);
    EXPECT_EQ(with({{"= 4", "= 4.0"},
                    {"[0, 1, 0]", "[0.0, 1e0, +0,]"},
                    {"seed = 7", "seed = 7.0"},
                    {"version = 1", "version = 1.0"}}),
              clean);
    EXPECT_EQ(with({{"Health", "health"},
                    {"points", "Points"},
                    {"[entities", "[Entities"},
                    {"game.pace", "Game.Pace"},
                    {"prefab =", "PREFAB ="},
                    {"escort]", "Escort]"},
                    {"angry", "Angry"},
                    {"fill_per_tick", "fill-per-tick"},
                    {"when_empty", "whenEmpty"}}),
              clean);
    EXPECT_EQ(with({{"\"旗艦\"]", "旗艦]"}, {"{ points = 30, ", "{\n  points = 30,\n  "}}), clean);
    const std::size_t prefabs = sample.find("[prefabs.turret]");
    const std::size_t entities = sample.find("[entities.escort]");
    EXPECT_EQ(hash_of(sample.substr(0, prefabs) + sample.substr(entities) + sample.substr(prefabs, entities - prefabs)),
              clean);
    EXPECT_NE(with({{"seed = 7", "seed = 8"}}), clean);
}

TEST_F(Scenes, NamesInAnyScriptNeedNoQuotes) {
    for (const std::string name : {"été", "жук", "あかり", "ψάρι", "물고기", "ปลา"}) {
        ASSERT_TRUE(add("[entities]\n" + name + ".Hungry = {}")) << name;
        EXPECT_TRUE(world.has<Hungry>(named(name)));
        EXPECT_ERROR(add("seed = 1" + name), "level.toml:1:");
    }
}

TEST_F(Scenes, AMistakeHasItsPlaceAndChangesNothing) {
    const std::uint64_t untouched = world.state_hash();
    world.on_add<Hungry>([](Entity) { ADD_FAILURE() << "a hook has heard of a refused scene"; });
    app.settings().on_change([](const Settings::Entry&) { ADD_FAILURE() << "a listener has heard of one"; });
    const std::string start = "seed = 3\nsettings.game.pace = 1\nentities.a.Hungry = {}\n";
    const std::pair<std::string, std::string> mistakes[] = {
        {"entities.b.Helth = 1", "4:12: unknown component 'Helth'; did you mean 'Health'?"},
        {"entities.b.prefb = 'x'", "4:12: unknown component 'prefb'; did you mean 'prefab'?"},
        {"entities.b.Health.pints = 1", "4:19: Health: unknown field 'pints'; did you mean 'points'?"},
        {"entities.b.Position.q = 1", "4:21: Position: unknown field 'q'"},
        {"entities.b.Health.points = 'many'", "4:28: Health.points must be a whole number, not the text 'many'"},
        {"entities.b.Health.points = 1.5",
         "4:28: Health.points must be a whole number from -2147483648 to 2147483647, not 1.5"},
        {"entities.b.Diary.days = [1, 40000]", "4:29: Diary.days[1] must be a whole number from -32768 to 32767"},
        {"entities.b.Position = [1, 2]", "4:23: Position must be a list of 3, not a list of 2"},
        {"entities.b.Position = [1, nan, 1]", "4:27: Position[1] must be a number"},
        {"entities.b.Position = [1, 1e39, 1]", "4:27: Position[1] must be a number from -3.4e38"},
        {"entities.b.Health.mood = 'angy'", "4:26: Health.mood: unknown value 'angy'; did you mean 'angry'?"},
        {"entities.b.Hungry = false", "4:21: Hungry must be {} or true"},
        {"entities.b.Health = 2026-01-01", "not a date or time"},
        {"entities.\"魚\".Hunts = 'b'", "4:22: unknown entity 'b'; did you mean 'a'?"},
        {"entities.b.Hunts = 'a/gun'", "4:20: unknown child 'gun'"},
        {"prefabs.a.Hunts = 'a'\nentities.b.Hunts = 'a'", "5:20: 'a' is both an entity and a prefab"},
        {"prefabs.ship = {}\nentities.b.prefab = 'shp'", "5:21: unknown prefab 'shp'; did you mean 'ship'?"},
        {"prefabs.x.prefab = 'y'\nprefabs.y.children.c.prefab = 'x'",
         "5:31: the prefab 'x' is made of itself: x -> y -> x"},
        {"entities.a.parent = 'b'\nentities.b.parent = 'a'",
         "5:21: with the parent 'a', this entity would be its own ancestor"},
        {"entities.b.Children = { count = 1 }", "must be a table of components"},
        {"entities.b.Destroyed = {}", "4:12: a scene cannot set Destroyed"},
        {"entities.b.PoolStock = {}", "4:12: a scene cannot set PoolStock"},
        {"entities.b.Twin = {}", "4:12: the component 'Twin' could be \"mine::Twin\" or \"yours::Twin\""},
        {"entities.b.without = ['Health']", "4:23: 'without' names Health, which this entity does not have"},
        {"entities.a.off = ['Hungry']", "4:19: Hungry is not enableable"},
        {"entities.a.HUNGRY = {}", "4:12: Hungry is also set in line 3"},
        {"Seed = 4", "4:1: seed is also set in line 1"},
        {"entities.A = {}", "the name 'a' is taken"},
        {"entities.b.Health = { luck = 1, LUCK = 0 }", "luck is also set in line 4"},
        {"entities.b.count = 2", "4:12: 'count' is for spawners only"},
        {"entities.b.Spawner.prefab = 'a'", "4:12: Spawner: its prefab needs a Population"},
        {"spawners.s.Hungry = {}", "4:10: a spawner needs a count"},
        {"spawners.s.count = -1", "4:20: count must be a whole number"},
        {"spawners.s.count = 'game.pac'", "4:20: unknown setting 'game.pac'; did you mean 'game.pace'?"},
        {"spawners.s.count = 30_000_000",
         "4:20: with this count, the scene makes more than the limit of 20000000 entities"},
        {"spawners.s = { count = 19e6, Cargo = {} }", "16 GiB"},
        {"spawners.s = { count = 1, between.Health = 1 }", "4:44: between.Health must be a list of two values"},
        {"spawners.s = { count = 1, Grave = 1 }", "4:27: a spawner's instances cannot have Grave"},
        {"settings.game.pase = 1", "4:15: unknown setting 'game.pase'; did you mean 'game.pace'?"},
        {"settings.app.tick_rate = 0", "4:26: app.tick_rate must be a number from 1 to 10000, not '0'"},
        {"singletons.Dice.pace = 99", "4:12: this changes the setting game.pace; set that under [settings]"},
        {"entities.b.Banner = 3", "4:21: Banner has one value for each chunk"},
        {"singletons.Angles = {}", "4:12: Angles: it belongs on an entity"},
        {"entities.b.seed = 5", "4:12: set the seed at the top"},
        {"entities.b.Rotation.y = 90", "4:12: a Rotation is a quaternion of length 1"},
        {"entities.b.c = {}", "a child is written as children.NAME"},
        {"entities.b.prefab = 'a'", "4:21: 'a' is an entity, not a prefab"},
        {"entities.b.prefab = post", "text needs quotes"},
        {"entities.b.Hunts = 's'\nspawners.s.count = 1", "4:20: 's' is a spawner"},
        {"spawners.s.count = '5'", "4:20: count must be a whole number"},
        {"spawners.s = { count = 1, between.Rotation = 1 }", "4:35: for a random rotation, write between.Angles"},
        {"spawners.s = { count = 50, between.Gauge = [[1, 1], [9, 9]] }", "4:44: Gauge, as drawn between these: over"},
        {"singletons.Time.dt = 0", "4:12: Time: dt must be"},
        {"singletons.Strom = 1", "4:12: unknown singleton 'Strom'; did you mean 'Storm'?"},
        {"[entitys.b]", "4:2: unknown section 'entitys'; did you mean 'entities'?"},
        {"version = 2\nwhatever = 1", "4:11: this scene has version 2, for a newer Shoal"},
        {"entities.b.Health = {", "4:"},
        {"x = '\xff'", "UTF-8"},
    };
    for (const auto& [line, message] : mistakes) {
        EXPECT_ERROR(add(start + line), "level.toml:", message);
        EXPECT_EQ(world.state_hash(), untouched) << line;
    }
}

TEST_F(Scenes, WhatIsWrittenBesideOrAfterAFormWinsOverItsBaker) {
    add_baker<mine::Name>(app, [](const mine::Name& /*name*/, Baking& baking) { baking.add(Health{5, Mood::angry}); });
    ASSERT_TRUE(add(R"(prefabs.baked.Name = "x"
        prefabs.written.Health.points = 7
        entities.after = { prefab = "baked", Health.points = 8 }
        entities.before = { prefab = "written", Name = "x" }
        entities.beside = { Name = "x", Health.points = 9 })"));
    for (const auto& [name, points] : {std::pair("after", 8), {"before", 5}, {"beside", 9}}) {
        const Health& health = world.get<Health>(named(name));
        EXPECT_EQ(std::pair(health.points, health.mood), std::pair(points, Mood::angry)) << name;
    }
}

TEST_F(Scenes, MatricesAreThoseOfATickFromTheStart) {
    ASSERT_TRUE(add(R"(entities.dock = { Position = [10, 0, 0], Angles.yaw = 30, children.post.Position.x = 1 }
        [spawners.boats]
        count = 5
        parent = "dock"
        children.mast.Position.y = 2
        between = { Position = [-5, 5], Scale = [1, 3], Angles = [{ yaw = 0 }, { yaw = 360 }] })"));
    const auto matrices = [&] {
        std::vector<mat4x3> all;
        world.query<const LocalToWorld>().each([&](const LocalToWorld& matrix) { all.push_back(matrix.value); });
        return all;
    };
    const std::vector<mat4x3> at_start = matrices();
    app.schedule().set_enabled("churn", false);
    app.tick();
    EXPECT_EQ(at_start.size(), 12U);
    EXPECT_TRUE(at_start == matrices());

    std::set<float> headings;
    world.query<const Scale, const Rotation>().each([&](const Scale& scale, const Rotation& rotation) {
        EXPECT_EQ(scale.value, vec3(scale.value.x));
        EXPECT_NEAR((rotation.value * vec3(0, 1, 0)).y, 1, 1e-6);
        headings.insert(rotation.value.y);
    });
    EXPECT_EQ(headings.size(), 5U);
}

TEST_F(Scenes, ABakerSeesTheTickRateOfItsScene) {
    float seen = 0;
    add_baker<mine::Name>(app, [&](const mine::Name& name, Baking& baking) {
        seen = baking.app().world().singleton<const Time>().dt;
        return name.text == "good" ? Status() : Error{"no good"};
    });
    EXPECT_ERROR(add("settings.app.tick_rate = 4\nentities.a.Name = 'bad'"), "no good");
    EXPECT_EQ(std::pair(seen, world.singleton<Time>().dt), std::pair(0.25F, 1.0F / 60));
    EXPECT_TRUE(add("settings.app.tick_rate = 8\nentities.a.Name = 'good'"));
    EXPECT_EQ(std::pair(seen, world.singleton<Time>().dt), std::pair(0.125F, 0.125F));
}

TEST_F(Scenes, WhatIsTooLargeOrTooDeepIsRefused) {
    const auto repeated = [](int count, const auto& piece) {
        std::string text;
        for (int i = 0; i < count; ++i) text += piece(std::to_string(i), std::to_string(i + 1));
        return text;
    };
    using Text = const std::string&;
    EXPECT_ERROR(add(std::string(Scene::max_bytes + 1, ' ')), "8388608 bytes at most");
    EXPECT_ERROR(add("a = " + std::string(100'000, '[')), "level.toml:1:", "nested");
    EXPECT_ERROR(add("\n" + repeated(100'000, [](Text, Text) { return "\"a,=\\\"\"."; }) + "a = 1"), "level.toml:2:1",
                 "128 deep");
    EXPECT_ERROR(add(repeated(70, [](Text i, Text next) { return "prefabs.p" + i + ".prefab = 'p" + next + "'\n"; }) +
                     "prefabs.p70 = {}"),
                 "64 deep");
    const auto doubling = [](Text i, Text next) {
        return "prefabs.p" + i + ".children = [{prefab = 'p" + next + "'}, {prefab = 'p" + next + "'}]\n";
    };
    EXPECT_ERROR(add(repeated(40, doubling) + "prefabs.p40 = {}", {.max_entities = 5000}), "limit of 5000 entities");
    EXPECT_ERROR(add(std::string("\xFF\xFEs\0", 4)), "UTF-16");
    EXPECT_TRUE(add("# " + std::string(500, '.') + "\nentities.a.Diary.title = '''\n" + std::string(500, '.') + "'''"));
}

TEST_F(Scenes, AProgramsOwnTypesComeFirst) {
    ASSERT_TRUE(add(R"([[entities]]
        name = "a"
        Name = "Alice"
        Velocity = [1, 2]
        "shoal::Velocity" = [3, 4, 5]
        "yours::Twin" = true
        local_to_world = {})"));
    const Entity entity = named("a");
    EXPECT_EQ(world.get<mine::Name>(entity).text, "Alice");
    EXPECT_EQ(world.get<mine::Velocity>(entity).y, 2);
    EXPECT_EQ(world.get<shoal::Velocity>(entity).value.z, 5);
    EXPECT_TRUE(world.has<yours::Twin>(entity) && world.has<LocalToWorld>(entity));
}

TEST_F(Scenes, TheyAddToWhatAWorldHasAndTheCallerHasTheLastWord) {
    const Entity old = world.singleton<Dice>().bullet = world.spawn(Health{1});
    std::vector<Entity> heard;
    world.on_add<Hungry>([&](Entity entity) { heard.push_back(entity); });
    ASSERT_TRUE(
        add("seed = 1\nsettings.game.pace = 3\nprefabs.p.Grave = 1\nentities.a = { prefab = 'p', Hungry = {} }\n"
            "spawners.s = { count = 2, parent = 'a', Linked = ['a'] }",
            {.seed = 9, .settings = {{"game.pace", "8"}}}));
    EXPECT_EQ(world.singleton<Dice>().bullet, old);
    EXPECT_EQ(world.singleton<Dice>().pace, 8);
    EXPECT_EQ(world.singleton<Seed>().value, 9U);
    EXPECT_TRUE(world.alive(named("a")) && heard.at(0) == named("a"));
    EXPECT_TRUE(world.has<Grave>(named("prefab:p")) && !world.has<Grave>(named("a")));
}

TEST_F(Scenes, ABakerTurnsAFormIntoComponents) {
    std::vector<Entity> finished;
    add_baker<mine::Sprite>(app, [&](const mine::Sprite& sprite, Baking& baking) -> Status {
        const Result<Entity> leader = baking.find(sprite.follows);
        if (!leader) return leader.error();
        baking.add(Hunts{*leader});
        baking.add(Diary{baking.path(sprite.file)});
        baking.when_made([&](World& /*world*/, std::span<const Entity> made) {
            finished.insert(finished.end(), made.begin(), made.end());
        });
        return {};
    });
    const support::TempFolder folder;
    folder.write("ステージ/1.toml", R"(
        prefabs.hero.children.shadow.Sprite = { file = '..\그림\a.png', follows = "hero" }
        spawners.crowd = { prefab = "hero", count = 3 })");
    ASSERT_TRUE(Scene::read(folder.path("ステージ/1.toml"))->add_to(app));
    ASSERT_EQ(finished.size(), 4U);
    for (const Entity shadow : finished) {
        EXPECT_EQ(world.get<Hunts>(shadow).prey, world.get<Parent>(shadow).entity);
        EXPECT_EQ(world.get<Diary>(shadow).title, folder.path("그림/a.png"));
        EXPECT_FALSE(world.has<mine::Sprite>(shadow));
    }

    const std::uint64_t hash = world.state_hash();
    EXPECT_ERROR(add("entities.leader = {}\nentities.b.Sprite.follows = 'leeder'"),
                 "level.toml:2:12: Sprite: unknown entity 'leeder'; did you mean 'leader'?");
    EXPECT_EQ(world.state_hash(), hash);
}

TEST_F(Scenes, SettingsFollowTheFileAndABrokenEditChangesNothing) {
    int other = 0;
    app.settings().add("game.other", other, 0, 9, "");
    const support::TempFolder folder;
    folder.write("a.toml", "settings.game = { pace = 1, other = 1 }");
    const Scene scene = *Scene::read(folder.path("a.toml"));
    ASSERT_TRUE(scene.add_to(app, {.settings = {{"game.other", "5"}}}));
    std::vector<std::string> reports;
    auto& watcher = app.observe<SceneWatcher>(scene, [&](const Result<std::string>& outcome) {
        reports.push_back(outcome ? *outcome : "! " + outcome.error().message);
    });
    const auto edit = [&](std::string_view text) {
        folder.write("a.toml", text);
        watcher.look();
        return reports.back();
    };
    const int& pace = world.singleton<Dice>().pace;

    watcher.look();
    EXPECT_TRUE(reports.empty());
    EXPECT_TRUE(support::mentions(edit("settings.game = { pace = 2, other = 1 }"), {"a.toml: game.pace = 2"}));
    EXPECT_TRUE(support::mentions(edit("settings.game = { pace = 3, other = 10 }"), {"! ", "a.toml:1:37"}));
    EXPECT_TRUE(support::mentions(edit("settings.game.pace = 3\nentities.a.Helth = 1"), {"! ", "a.toml:2:12"}));
    EXPECT_TRUE(support::mentions(edit(""), {"no live setting"}));
    EXPECT_TRUE(support::mentions(edit("settings = { game.other = 1, app.tick_rate = 5 }\nentities.a = {}"),
                                  {"app.tick_rate and the rest will count from the next start"}));
    EXPECT_EQ(std::tuple(pace, other, world.entity_count(), world.singleton<Time>().dt),
              std::tuple(2, 5, 0U, 1.0F / 60));

    // Without a call of look(), the watcher polls the file while the app runs.
    folder.write("a.toml", "settings.game.pace = 0");
    for (int frame = 0; frame < 1000 && pace != 0; ++frame) {
        app.frame(0);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(pace, 0);
}

TEST_F(Scenes, EditedSingletonsFollowTheFileAndTheOthersKeepTheirState) {
    struct Edits final : AppObserver {
        explicit Edits(App& /*app*/) {}
        void after_edit() override { ++count; }
        int count = 0;
    };
    const support::TempFolder folder;
    folder.write("a.toml", "[singletons]\nTally.heard = 1\nHealth.luck = 1");
    const Scene scene = *Scene::read(folder.path("a.toml"));
    ASSERT_TRUE(scene.add_to(app));
    std::string report;
    auto& watcher = app.observe<SceneWatcher>(
        scene, [&](const Result<std::string>& outcome) { report = outcome ? *outcome : outcome.error().message; });
    const Edits& edits = app.observe<Edits>();
    const auto edit = [&](const std::string& text) {
        folder.write("a.toml", "[singletons]\nTally.heard = 1\n" + text);
        watcher.look();
        return report;
    };
    Health& health = world.singleton<Health>();
    app.settings().add("game.points", health.points, 0, 9, "").at_start_only = true;
    health.points = 3;
    world.singleton<Tally>().heard = 40;

    EXPECT_TRUE(edit("Health.luck = 2").ends_with("a.toml: Health is reloaded"));
    EXPECT_TRUE(support::mentions(edit("Health.luck = 3\nStorm.strenght = 1"), {"a.toml:4:7", "strength"}));
    EXPECT_TRUE(support::mentions(edit("Health.luck = 2\nHunts.prey = 'a'\n[entities.a]"), {"no live", "the rest"}));
    EXPECT_EQ(std::tuple(health.luck, edits.count, world.has_singleton<Hunts>()), std::tuple(2.0, 1, false));

    // A start-only setting that is bound to a field of a reloaded singleton keeps its old value.
    EXPECT_TRUE(
        support::mentions(edit("Health.luck = 4\n[settings]\ngame.points = 8"), {"Health is", "game.points will"}));
    EXPECT_EQ(std::tuple(health.luck, health.points, edits.count), std::tuple(4.0, 3, 2));
    EXPECT_EQ(world.singleton<Tally>().heard, 40U);
}

TEST_F(Scenes, RefuseATypeThatCannotBeStoredWithAnErrorAndNoFailedCheck) {
    EXPECT_ERROR(add("entities.a.EmptyShared = {}"), "level.toml:1:", "cannot be a component");
    EXPECT_ERROR(add("entities.a.OwningChunk = {}"), "level.toml:1:", "cannot be a component");
    EXPECT_ERROR(add("entities.a.Unmovable = {}"), "level.toml:1:", "cannot be copied");
    EXPECT_ERROR(add("singletons.Unmovable = {}"), "level.toml:1:", "cannot be copied");
}

}  // namespace
