#include <thread>

#include "visual/level_fixture.hpp"

namespace level_tests {
namespace {

class LevelReloads : public LevelsInScenes {
protected:
    struct Edits final : AppObserver {
        explicit Edits(App& /*app*/) {}
        void after_edit() override { ++count; }
        int count = 0;
    };

    void watch(std::string_view text = "entities.keep.prefab = 'keep.gltf'") {
        folder.write("a.toml", text);
        watch(*Scene::read(folder.path("a.toml")));
    }

    void watch(const Scene& scene) {
        scene.add_to(app).require();
        watcher = &app.observe<SceneWatcher>(scene, [this](const Result<std::string>& outcome) {
            report += outcome ? *outcome : "! " + outcome.error().message;
        });
    }

    std::string look() {
        watcher->look();
        return std::exchange(report, {});
    }

    std::string edit(const GltfLevel& level) {
        write(level);
        return look();
    }

    float box_side() const { return (*world.singleton<const Assets>().model("keep.gltf#Box"))->mesh.bounds().size(); }

    SceneWatcher* watcher = nullptr;
    std::string report;
};

TEST_F(LevelReloads, ApplyWhatWasEditedAndKeepTheRestOfTheGame) {
    write({R"({"name": "Door", "mesh": 0, "extras": {"Chest.coins": 1, "Haunted": 1}},
              {"name": "Loot", "extras": {"Chest.coins": 2}}, {"name": "Taken"}, {"name": "Ruin", "mesh": 1})"});
    watch("[entities]\nkeep = { prefab = 'keep.gltf', children.Door.Chest.locked = true }\nfar.Lever = 'keep/Door'");
    const Edits& edits = app.observe<Edits>();
    const Entity door = named("keep/Door");
    const Entity ruin = named("keep/Ruin");
    world.get<Chest>(named("keep/Loot")).coins = 77;
    world.get<Position>(named("keep")).value.z = 9;
    world.destroy(named("keep/Taken"));
    EXPECT_EQ(look(), "");

    EXPECT_TRUE(
        edit(
            {.nodes =
                 R"({"name": "Tower", "translation": [0, 5, 0], "children": [3], "extras": {"Lever": "far", "Guards": "Door"}},
                                  {"name": "Loot", "extras": {"Chest.coins": 2}}, {"name": "Taken"},
                                  {"name": "Door", "mesh": 0, "translation": [1, 0, 0], "extras": {"Chest.coins": 5, "x": 1}})",
             .box_side = 3})
            .ends_with("a.toml: keep.gltf is reloaded"));
    EXPECT_EQ(edits.count, 1);
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"'x' names no component"}));
    EXPECT_TRUE(named("keep/Door") == door && of<Lever>("far").opens == door);
    EXPECT_EQ(place_of(door), vec3(1, 5, 9));
    EXPECT_TRUE(of<Chest>("keep/Door").coins == 5 && of<Chest>("keep/Door").locked && !world.has<Haunted>(door));
    EXPECT_EQ(of<Chest>("keep/Loot").coins, 77);
    EXPECT_EQ(of<Lever>("keep/Tower").opens, named("far"));
    EXPECT_TRUE(world.related<Guards>(named("keep/Tower"), door));
    EXPECT_FALSE(world.alive(ruin) || world.singleton<Names>().find("keep/Ruin") ||
                 find_node(world, named("keep"), "Taken"));
    EXPECT_EQ(box_side(), 3);
    EXPECT_FALSE(world.singleton<Assets>().model("keep.gltf#Floor"));

    // A child and its parent change places, and a node comes back.
    edit({R"({"name": "Door", "children": [1]}, {"name": "Tower"}, {"name": "Ruin"})"});
    EXPECT_EQ(of<Parent>("keep/Tower").entity, door);
    EXPECT_EQ(of<Parent>("keep/Door").entity, named("keep"));
    EXPECT_TRUE(world.alive(named("keep/Ruin")) && world.targets<Guards>(named("keep/Tower")).empty());
    EXPECT_TRUE(SaveFile::parse(*save_to_memory(world), "a.save")->load_into(world));
}

TEST_F(LevelReloads, ReachPrefabsAndAllTheirInstances) {
    write({R"({"name": "Door"})"});
    watch("prefabs.keep.prefab = 'keep.gltf'\n[spawners.many]\ncount = 3\nprefab = 'keep'\nbetween.Position = [1, 9]");
    const Entity hidden = world.instantiate(named("prefab:keep"));
    world.set_enabled(hidden, false);
    edit({R"({"name": "Door"}, {"name": "Lever", "extras": {"Lever": "Door"}})"});
    world.instantiate(named("prefab:keep"));
    EXPECT_EQ(world.query<const Lever>().count(), 4U);
    EXPECT_TRUE(world.has<Prefab>(named("prefab:keep/Lever")));
    world.set_enabled(hidden, true);
    world.query<const Lever, const Parent>().each([&](Entity entity, const Lever& lever, const Parent& parent) {
        EXPECT_EQ(world.get<const Parent>(lever.opens).entity, parent.entity);
        EXPECT_EQ(place_of(entity), place_of(parent.entity));
    });
    EXPECT_EQ(world.query<const Lever>().count(), 5U);
}

TEST_F(LevelReloads, OfABrokenOrHalfWrittenFileAreReportedAndChangeNothing) {
    const GltfLevel bigger{.nodes = R"({"name": "Door", "mesh": 0}, {"name": "New"})", .box_side = 2};
    write({R"({"name": "Door", "mesh": 0})"});
    watch("entities.keep.prefab = 'keep.gltf'\nentities.far.Lever = 'keep/Door'");
    const Edits& edits = app.observe<Edits>();
    const std::uint64_t hash = world.state_hash();

    folder.write("keep.gltf", bigger.text().substr(0, 200));
    EXPECT_TRUE(support::mentions(look(), {"! ", "keep.gltf"}));
    EXPECT_EQ(look(), "");
    std::filesystem::remove(folder.path("keep.gltf"));
    EXPECT_TRUE(support::mentions(look(), {"! ", "cannot read"}));
    EXPECT_TRUE(support::mentions(
        edit({.nodes = R"({"name": "Door", "mesh": 0, "extras": {"Chest.coins": -1}})", .box_side = 2}),
        {"! ", "nodes[0] 'Door'", "negative"}));
    EXPECT_TRUE(support::mentions(edit({R"({"name": "Gate"})"}), {"! ", "a.toml:2", "unknown child 'Door'"}));
    folder.write("keep.gltf", bigger.text("parts/keep.bin"));
    EXPECT_TRUE(support::mentions(look(), {"! ", "keep.bin"}));
    folder.write("parts/keep.bin", bigger.buffer().substr(0, 100));
    EXPECT_TRUE(support::mentions(look(), {"! ", "should have 540"}));
    EXPECT_TRUE(world.state_hash() == hash && edits.count == 0 && box_side() == 1);

    folder.write("parts/keep.bin", bigger.buffer());
    EXPECT_TRUE(look().ends_with("is reloaded"));
    EXPECT_TRUE(box_side() == 2 && world.alive(named("keep/New")));
}

TEST_F(LevelReloads, ComeByThemselvesWhenOnlyABufferChanges) {
    GltfLevel level{R"({"mesh": 0})"};
    folder.write("keep.gltf", level.text("keep.bin"));
    folder.write("keep.bin", level.buffer());
    watch(Scene::placing(folder.path("keep.gltf")));
    level.box_side = 4;
    folder.write("keep.bin", level.buffer() + "more");
    for (int frame = 0; frame < 1000 && report.empty(); ++frame) {
        app.frame(0);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(report, "keep.gltf is reloaded");
    EXPECT_EQ(box_side(), 4);
    EXPECT_EQ(world.entity_count(), 2U);
}

TEST_F(LevelReloads, FollowAnImage) {
    std::string text = GltfLevel{R"({"mesh": 0})", R"("images": [{"uri": "a.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],)"}
                           .text();
    folder.write("keep.gltf", text.insert(text.find(R"("indices": 1)"), R"("material": 0, )"));
    const auto paint = [&](int width) {
        save_png(folder.path("a.png"), width, 1, std::vector<std::uint8_t>(std::size_t{3} * width, 255)).require();
    };
    paint(1);
    watch();
    paint(2);
    EXPECT_TRUE(look().ends_with("is reloaded"));
    EXPECT_EQ((*world.singleton<Assets>().model("keep.gltf#Box"))->all_textures()[0].width, 2);
}

TEST_F(LevelReloads, AreInARecording) {
    const GltfLevel first{R"({"name": "Door", "mesh": 0})"};
    write(first);
    watch();
    auto& recorder = app.observe<Recorder>();
    app.tick();
    edit({R"({"name": "Door", "mesh": 0, "translation": [0, 3, 0]}, {"extras": {"Chest.coins": 1}})"});
    app.tick();
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    write(first);
    App again({.threads = 2});
    again.add_plugin(VisualPlugin{});
    ASSERT_TRUE(Scene::read(folder.path("a.toml"))->add_to(again));
    const auto& replay = again.observe<Replay>(*Recording::read(folder.path("a.replay")));
    while (!replay.finished() && replay.status()) again.tick();
    EXPECT_TRUE(replay.status());
    EXPECT_EQ(again.world().state_hash(), world.state_hash());
}

}  // namespace
}  // namespace level_tests
