#include <shoal/core/input_file.hpp>

#include "visual/level_fixture.hpp"

namespace level_tests {
namespace {

TEST_F(LevelsInScenes, BecomeEntitiesWithTheirHierarchyAndOverrides) {
    write({R"({"name": "Tower", "translation": [0, 5, 0], "children": [1]},
              {"name": "Door", "mesh": 0, "translation": [1, 0, 0], "extras": {"Chest.coins": 3, "Chest.label": "x"}},
              {"name": "Wall", "mesh": 0, "scale": [2, 2, 2]})"});
    add(R"(
        [prefabs.keep]
        prefab = "./keep.gltf"
        children.Door.Chest.coins = 4
        [entities]
        east = { prefab = "keep", Position.x = 100, children.Tower.children.Door.Look.color = [1, 0, 0, 1] }
        west = { prefab = "keep.gltf", children.Wall = { without = ["Look"], Angles.yaw = 180 } }
        bell = { parent = "east/Tower", Position.y = 1, Lever = "west/Tower/Door" })")
        .require();
    EXPECT_EQ(support::Warnings::take(), "");
    EXPECT_EQ(place_of(named("east/Door")), vec3(101, 5, 0));
    EXPECT_EQ(place_of(named("bell")), vec3(100, 6, 0));
    EXPECT_EQ(of<Parent>("east/Door").entity, named("east/Tower"));
    EXPECT_TRUE(of<Chest>("east/Door").coins == 4 && of<Chest>("east/Door").label == "x");
    EXPECT_EQ(of<Chest>("west/Door").coins, 3);
    EXPECT_TRUE(of<Look>("east/Door").model == "keep.gltf#Box" && of<Look>("east/Door").color.g == 0);
    EXPECT_EQ(&of<Look>("west/Door"), &of<Look>("east/Wall")) << "a repeated mesh is one batch";
    EXPECT_FALSE(world.has<Look>(named("west/Wall")));
    EXPECT_NEAR(of<LocalToWorld>("west/Wall").value[0].x, -2, 1e-5);
    EXPECT_EQ(of<Lever>("bell").opens, named("west/Door"));
    EXPECT_TRUE(world.has<Prefab>(named("prefab:keep/Door")));
    EXPECT_EQ(world.entity_count(), 13U);
}

TEST_F(LevelsInScenes, LoadWithNoSceneAndOutliveASave) {
    write({R"({"name": "Door", "mesh": 0}, {"name": "Lever", "translation": [0, 1, 0], "extras": {"Lever": "Door"}})"});
    const Entity prefab = *load_prefab(app, folder.path("keep.gltf"));
    EXPECT_EQ(prefab, named("prefab:keep"));
    EXPECT_TRUE(world.query<const Look>().empty());
    const Entity copy = world.instantiate(prefab);
    world.get<Position>(copy).value.x = 7;
    app.tick();
    const Entity lever = *find_node(world, copy, "lever");
    EXPECT_EQ(place_of(lever), vec3(7, 1, 0));
    EXPECT_EQ(world.get<Lever>(lever).opens, *find_node(world, copy, "Door"));
    EXPECT_ERROR(find_node(world, copy, "Gate"), "no node 'Gate'");
    const Entity placed = *place_prefab(app, folder.path("keep.gltf"), {.name = "home"});
    EXPECT_EQ(of<Parent>("home/Door").entity, placed);

    App later({.threads = 3});
    later.add_plugin(VisualPlugin{});
    ASSERT_TRUE(SaveFile::parse(*save_to_memory(world), "a.save")->load_into(later.world()));
    EXPECT_EQ(later.world().state_hash(), world.state_hash());
    EXPECT_EQ(*find_node(later.world(), copy, "Lever"), lever);

    folder.write("other/keep.gltf", GltfLevel{R"({"name": "Moat", "mesh": 1})"}.text());
    EXPECT_ERROR(place_prefab(app, folder.path("other/keep.gltf")), "already stands for");
    ASSERT_TRUE(place_prefab(app, "other/keep.gltf", {.name = "other", .folder = folder.path()}));
    EXPECT_EQ(of<Look>("other/Moat").model, "other/keep.gltf#Floor");

    ASSERT_TRUE(add_level(app, "built/in.glb", *parse_level(GltfLevel{R"({"name": "A", "mesh": 0})"}.text(), "in")));
    EXPECT_TRUE(world.singleton<Assets>().model("built/in.glb#Box"));
    ASSERT_TRUE(place_prefab(app, "built/in.glb"));
    EXPECT_EQ(of<Look>("in/A").model, "built/in.glb#Box");
}

TEST_F(LevelsInScenes, TakeAnyNameThatBlenderWrites) {
    const std::vector<std::string> names{"Cube.001", "Big  gate", "a/b",   "mixamorig:Hips",
                                         "prefab:x", "성문",      "Врата", std::string(3000, 'n')};
    std::string nodes = R"({"children": [1]}, {"name": "Under a nameless one"})";
    for (const std::string& name : names) {
        nodes += detail::concat(
            {R"(, {"name": ")", name, R"("}, {"name": "to )", name, R"(", "extras": {"Lever": ")", name, R"("}})"});
    }
    write({nodes});
    add(R"([entities]
           keep = { prefab = "keep.gltf", children."a/b".Chest.coins = 1 }
           far.Lever = "keep/a/b")")
        .require();
    for (const std::string& name : names) {
        EXPECT_EQ(of<Lever>("keep/to " + name).opens, named("keep/" + name)) << name;
        EXPECT_EQ(*find_node(world, named("keep"), name), named("keep/" + name));
    }
    EXPECT_TRUE(world.has<Parent>(named("keep/Under a nameless one")));
    EXPECT_EQ(world.get<Chest>(of<Lever>("far").opens).coins, 1);
    EXPECT_ERROR(add("entities.b = { prefab = 'keep.gltf', children.'c/d' = {} }"), "may not have '/'");
}

TEST_F(LevelsInScenes, NumberNamesakesAndReferToTheNearest) {
    write({R"({"name": "A", "children": [1, 2]}, {"name": "Door"}, {"name": "Lever A", "extras": {"Lever": "Door"}},
              {"name": "B", "children": [4, 5, 6]}, {"name": "Door"}, {"name": "door"},
              {"name": "Lever B", "extras": {"Lever": {"name": "Door", "type": "Object"}}}, {"name": "Door#2"})"});
    add().require();
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"keep.gltf: nodes[4] 'Door'", "'door#3'", "1 more"}));
    EXPECT_EQ(of<Lever>("keep/Lever A").opens, named("keep/Door"));
    EXPECT_EQ(of<Lever>("keep/Lever B").opens, named("keep/Door#3"));
    EXPECT_EQ(of<Parent>("keep/Door#4").entity, named("keep/B"));
    EXPECT_EQ(of<Parent>("keep/Door#2").entity, named("keep"));
}

TEST_F(LevelsInScenes, TakeExtrasInEachFormThatBlenderCanWrite) {
    const std::vector<std::string> forms{
        R"("Chest": {"coins": 5, "locked": true, "metal": "gold", "hinge": [1, 2, 3], "label": "[a: 1]"})",
        R"("Chest.coins": 5.0, "Chest.locked": 1, "Chest.metal": "GOLD", "Chest.hinge": [1, 2, 3], "Chest.label": "[a: 1]")",
        R"("Chest": 1, "Chest.coins": "5", "Chest.locked": "true", "Chest.metal": 1, "Chest.hinge": "[1, 2, 3]", "Chest.label": "[a: 1]")",
        R"("Chest": "{ coins = 5, locked = true, metal = 'gold', label = '[a: 1]' }", "Chest.hinge.x": 1, "Chest.hinge.y": 2, "Chest.hinge.z": 3)",
        R"("Chest": "{\"coins\": 5, \"locked\": 1, \"metal\": \"gold\", \"hinge\": [1, 2, 3], \"label\": \"[a: 1]\"}")"};
    std::string nodes = R"(
        {"name": "Cube.001", "mesh": 0, "extras": {"Haunted": 1, "off": "Haunted", "without": "['Look']"}},
        {"name": "Plain", "mesh": 0, "extras": {"Haunted": 0, "Chest": "", "Look.lit": 0, "Guards.Cube.001": 3}})";
    for (const std::string& form : forms) nodes += R"(, {"extras": {)" + form + "}}";
    write({nodes});
    add().require();
    EXPECT_EQ(support::Warnings::take(), "");
    std::size_t right = 0;
    world.query<const Chest>().each([&](const Chest& chest) {
        right += same_value(schema_of<Chest>(), &chest,
                            &static_cast<const Chest&>(Chest{5, true, Metal::gold, {1, 2, 3}, "[a: 1]"}));
    });
    EXPECT_EQ(right, forms.size());
    const Entity cube = named("keep/Cube.001");
    const Entity plain = named("keep/Plain");
    EXPECT_TRUE(world.has<Haunted>(cube) && !world.enabled<Haunted>(cube) && !world.has<Look>(cube));
    EXPECT_TRUE(!world.has<Haunted>(plain) && world.has<Chest>(plain));
    EXPECT_TRUE(!of<Look>("keep/Plain").lit && of<Look>("keep/Plain").model == "keep.gltf#Box");
    EXPECT_EQ(world.related<Guards>(plain, cube)->zeal, 3);
}

TEST_F(LevelsInScenes, NoteTheExtrasOfAddOnsOnce) {
    write({R"({"name": "A", "extras": {"cycles": {"a": null, "b": 18446744073709551615}, "seed": 4, "scale": 9,
                                       "Chets.coins": 1, "Parent": "x", "name": "y", "off": 1, "prefab": "lamp"}},
              {"extras": {"cycles": 1, "cycles.more": 2}})",
           R"("scenes": [{"nodes": [0, 1]}, {}],)"});
    add().require();
    EXPECT_TRUE(support::mentions(support::Warnings::take(),
                                  {"keep.gltf: nodes[0] 'A' and 1 more: the property 'cycles' names no component",
                                   "did you mean 'Chest'?", "'seed'", "did you mean 'Scale'?", "'Parent'", "'name'",
                                   "'off'", "no prefab 'lamp'", "keep.gltf: only one of its scenes"}));
    EXPECT_FALSE(world.has<Scale>(named("keep/A")));
    add("entities.again.prefab = 'keep.gltf'").require();
    EXPECT_EQ(support::Warnings::take(), "");
}

TEST_F(LevelsInScenes, NameTheFileTheNodeAndTheKeyOfAMistakeAndAddNothing) {
    for (const auto& [extras, key, phrase] : std::initializer_list<std::tuple<std::string, std::string, const char*>>{
             {R"("Chest.cions": 1)", "Chest.cions", "did you mean 'coins'"},
             {R"("Chest.coins": "many")", "Chest.coins", "must be a whole number"},
             {R"("Chest.coins": -1)", "Chest", "cannot be negative"},
             {R"("Chest.locked": 2)", "Chest.locked", "true or false"},
             {R"("Chest.metal": "tin")", "Chest.metal", "unknown value"},
             {R"("Chest.coins": null)", "Chest.coins", "cannot read the value 'null'"},
             {R"("Chest": "{ coins = ")", "Chest", "cannot read"},
             {R"("Chest": {"coins": 1}, "Chest.coins": 2)", "Chest.coins", "another property"},
             {R"("Chest.coins": 1, "Chest.Coins": 2)", "Chest.coins", "set twice"},
             {R"("Lever": "Dor")", "Lever", "did you mean 'door'"},
             {R"("Look.shader": "gone")", "Look", "unknown shader"},
             {R"("PointLight.intensity": -1)", "PointLight", "intensity"},
             {R"("SpotLight.outer_angle": 45)", "SpotLight", "radians"},
             {R"("CameraLens.field_of_view": 60)", "CameraLens", "radians"},
             {R"("LookThrough": 1)", "LookThrough", "needs a CameraLens"},
             {R"("without": "Chest")", "without", "does not have"},
             {R"("prefab": "keep.gltf")", "prefab", "made of itself"}}) {
        write({R"({"mesh": 1}, {"name": "Door", "mesh": 0, "extras": {)" + extras + "}}"});
        EXPECT_ERROR(add("\nentities.keep.prefab = 'keep.gltf'"),
                     "a.toml:2:24: keep.gltf: nodes[1] 'Door', property '" + key + "': ", phrase);
    }
    EXPECT_TRUE(place_prefab(app, folder.path("keep.gltf")).error().message.starts_with("keep.gltf: nodes[1]"));
    EXPECT_ERROR(add("entities.a.prefab = 'gone.GLB'"), "a.toml:1:21", "gone.GLB");
    EXPECT_ERROR(add("entities.a.prefab = 'keep.fbx'"), "no plugin");
    EXPECT_EQ(world.entity_count(), 0U);
    EXPECT_FALSE(world.singleton<Assets>().model("keep.gltf#Box"));
    EXPECT_EQ(support::Warnings::take(), "");
}

TEST_F(LevelsInScenes, PlaceThePrefabsAndTheFilesThatTheirNodesName) {
    folder.write("lamp.gltf", GltfLevel{R"({"name": "Bulb", "mesh": 0, "translation": [0, 2, 0]})"}.text());
    write({R"({"name": "Loot", "translation": [3, 0, 0], "extras": {"prefab": "chest", "Chest.locked": 1}},
              {"name": "Lamp", "translation": [5, 0, 0], "extras": {"prefab": "lamp.gltf"}})"});
    add(R"(prefabs.chest = { Chest.coins = 9, Position = 50, Angles.yaw = 90, Scale = 2, Look.model = "lamp.gltf#Box" }
           entities.keep.prefab = "keep.gltf")")
        .require();
    EXPECT_TRUE(of<Chest>("keep/Loot").coins == 9 && of<Chest>("keep/Loot").locked);
    EXPECT_EQ(of<LocalToWorld>("keep/Loot").value, LocalToWorld::from({3, 0, 0}, no_rotation, vec3(2)).value);
    EXPECT_EQ(place_of(named("keep/Lamp/Bulb")), vec3(5, 2, 0));

    folder.write("kit.gltf", GltfLevel{R"({"mesh": 1})"}.text());
    add("entities.tile.Look.model = 'kit.gltf#Floor'").require();
    EXPECT_TRUE(world.singleton<Assets>().model("kit.gltf#Floor"));
    EXPECT_ERROR(add("entities.b.Look.model = 'kit.gltf#Flor'"), "did you mean 'kit.gltf#Floor'");
}

TEST_F(LevelsInScenes, GiveEachInstanceTheExtrasOfItsNode) {
    write({std::string(R"({"name": "Row", "mesh": 0, "extras": {"Chest.coins": 2}, )") + GltfLevel::instanced + "}"});
    add().require();
    float sum = 0;
    world.query<const Chest, const LocalToWorld>()
        .where(Look{.model = "keep.gltf#Box"})
        .each([&](const Chest& chest, const LocalToWorld& matrix) {
            sum += static_cast<float>(chest.coins) * matrix.value[3].x;
        });
    EXPECT_EQ(sum, 12);
    EXPECT_FALSE(world.has<Chest>(named("keep/Row")) || world.has<Look>(named("keep/Row")));
}

TEST_F(LevelsInScenes, HaveLightsAndCamerasToLookThrough) {
    write({R"({"name": "Bulb", "extensions": {"KHR_lights_punctual": {"light": 0}}, "extras": {"PointLight.range": 4}},
              {"name": "Spot", "extensions": {"KHR_lights_punctual": {"light": 1}}},
              {"name": "Sun", "extensions": {"KHR_lights_punctual": {"light": 2}}},
              {"name": "Eye", "camera": 0, "translation": [1, 2, 3], "rotation": [0, 0.7071068, 0, 0.7071068]},
              {"name": "Map", "camera": 1, "translation": [0, 20, 0], "rotation": [-0.5, 0.5, 0.5, 0.5]})",
           GltfLevel::lights_and_cameras});
    add("entities.keep = { prefab = 'keep.gltf', Position.x = 10, children.Eye.LookThrough = true }").require();
    EXPECT_LT(glm::distance(of<PointLight>("keep/Bulb").color, vec3(1, 0.5F, 0)), 1e-4);
    EXPECT_TRUE(of<PointLight>("keep/Bulb").intensity == 40 && of<PointLight>("keep/Bulb").range == 4);
    EXPECT_TRUE(of<SpotLight>("keep/Spot").inner_angle == 0.25F && of<SpotLight>("keep/Spot").outer_angle == 0.5F);
    EXPECT_EQ(of<DirectionalLight>("keep/Sun").intensity, 1000);

    Camera& camera = world.singleton<Camera>();
    const auto expect_view_of = [&](std::string_view name) {
        const mat4x3 matrix = of<LocalToWorld>(name).value;
        EXPECT_LT(glm::distance(camera.eye(), matrix[3]), 1e-4);
        for (int axis = 0; axis < 3; ++axis) EXPECT_LT(glm::distance(camera.axes()[axis], matrix[axis]), 1e-4);
        EXPECT_TRUE(camera.shoal_validate());
    };
    expect_view_of("keep/Eye");
    EXPECT_TRUE(camera.field_of_view == 0.5F && camera.depths() == vec2(0.25F, 80));
    ASSERT_TRUE(look_through(camera, world, named("keep/Map")));
    expect_view_of("keep/Map");
    EXPECT_NEAR((camera.world_to_clip(1) * vec4(of<LocalToWorld>("keep/Map").value * vec4(0, 3, -9, 1), 1)).y, 1, 1e-4);
    EXPECT_ERROR(look_through(camera, world, named("keep/Sun")), "needs a CameraLens");

    const std::uint64_t hash = world.state_hash();
    world.get<PointLight>(named("keep/Bulb")).intensity = 7;
    EXPECT_EQ(world.state_hash(), hash);
    const std::string saved = *save_to_memory(world);
    world.get<PointLight>(named("keep/Bulb")).intensity = 1;
    ASSERT_TRUE(SaveFile::parse(saved, "a.save")->load_into(world));
    EXPECT_EQ(of<PointLight>("keep/Bulb").intensity, 7);
}

TEST_F(LevelsInScenes, PlayNoClipUnlessAsked) {
    folder.write("arm.gltf", *read_file(TESTS "assets/samples/arm.gltf", 1 << 20));
    add("entities.still.prefab = 'arm.gltf'").require();
    EXPECT_TRUE(world.query<const Playback>().empty());
    const std::string_view path = world.singleton<Names>().of(world.query<With<Look>>().entities().at(0));
    add("entities.waving = { prefab = 'arm.gltf', children.'" + std::string(path.substr(6)) + "'.Play.clip = 'wave' }")
        .require();
    EXPECT_EQ(world.query<const Playback>().count(), 1U);
}

TEST_F(LevelsInScenes, TakeFlatAndMirroredMatrices) {
    write({R"({"name": "Gone", "mesh": 0, "matrix": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 1]},
              {"name": "Flat", "mesh": 0, "matrix": [0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1]},
              {"name": "Mirror", "mesh": 0, "matrix": [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]})"});
    add().require();
    for (const auto& [name, corner] : {std::pair("Gone", vec3(1, 2, 3)), {"Flat", {-3, 0, 2}}, {"Mirror", {2, 1, 3}}})
        EXPECT_LT(glm::distance(of<LocalToWorld>(std::string("keep/") + name).value * vec4(1, 2, 3, 1), corner), 1e-5)
            << name;
}

TEST_F(LevelsInScenes, AreRefusedPastTheirLimits) {
    std::string chain;
    for (int node = 1; node < 20'000; ++node) chain += R"({"children": [)" + std::to_string(node) + "]},";
    write({chain + "{}"});
    EXPECT_ERROR(add(), "nodes[256]", "256 deep");
    std::string keys = R"("Chest": 1)";
    for (int key = 0; key < 1000; ++key) keys += R"(, "Chest.a)" + std::to_string(key) + R"(": 1)";
    write({R"({"extras": {)" + keys + "}}"});
    EXPECT_ERROR(add(), "nodes[0]", "1000 properties");
    write({"{}, {}, {}"});
    EXPECT_ERROR(Scene::placing(folder.path("keep.gltf")).add_to(app, {.max_entities = 3}), "limit of 3");
}

}  // namespace
}  // namespace level_tests
