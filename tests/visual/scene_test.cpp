#include <shoal/core/input_file.hpp>
#include <shoal/scene.hpp>
#include <shoal/visual.hpp>

#include <set>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;

class LooksInScenes : public testing::Test {
protected:
    LooksInScenes() {
        app.add_plugin(VisualPlugin{});
        folder.write("level/모델/arm.gltf", *read_file(TESTS "assets/samples/arm.gltf", 1 << 20));
        folder.write("level/cells.PNG", *read_file(TESTS "render/pictures/crowd.png", 1 << 20));
        folder.write("level/wave.glsl", "void shape(inout Vertex v) {}");
    }

    Status add(std::string_view text, const std::string& name = "level/a.toml") {
        return Scene::parse(text, folder.path(name))->add_to(app);
    }

    template <class T>
    const T& of(std::string_view name) {
        return world.get<const T>(*world.singleton<Names>().find(name));
    }

    support::TempFolder folder;
    App app{{.threads = 1}};
    World& world = app.world();
};

TEST_F(LooksInScenes, LightsEmittersSkiesAndCamerasFindTheirFiles) {
    folder.write("level/sky.hdr", *read_file(TESTS "assets/samples/ramp.hdr", 1 << 20));
    const Status added = add(R"(
        [singletons]
        SkyLight.image = "sky.hdr"
        Viewports.others = [{ camera.distance = 3, texture = "feed" }]
        [entities]
        screen.Look.texture = "feed"
        fire.ParticleEmitter = { rate = 3, lifetime = 2, texture = "cells.PNG" }
        lamp = { PointLight.casts_shadow = true, Position = [0, 1, 0] }
    )");
    ASSERT_TRUE(added) << added.error().message;
    const auto& assets = world.singleton<Assets>();
    EXPECT_TRUE(assets.hdr_image("sky.hdr") && assets.texture("feed") && assets.texture("cells.PNG"));
    EXPECT_EQ(of<ParticleEmitter>("fire").lifetime, vec2(2));
    EXPECT_EQ(of<LocalToWorld>("fire").value, mat4x3(1));
    EXPECT_TRUE(world.singleton<SkyLight>().is_background);
    EXPECT_ERROR(add("entities.a.ParticleEmitter.spread = 90"), "a.toml:1", "radians");
    EXPECT_ERROR(add("singletons.SkyLight.image = 'gone.hdr'"), "a.toml:1", "gone.hdr");
    EXPECT_ERROR(add("entities.a.Look.uniforms = [{ name = 'b', texture = 'gone.png' }]"), "gone.png");
}

TEST_F(LooksInScenes, NameFilesFromTheScenesFolderAndOutliveASave) {
    const Status added = add(R"(
        singletons.OrbitCamera = { distance = 22 }
        [prefabs.arm]
        Play = { clip = "WAVE", speed = 2 }
        Look = { model = '모델\arm.gltf', texture = "cells.PNG", shader = "wave.glsl" }
        [entities]
        one = { prefab = "arm", Look.blend = "add", Play.loop = false }
        fire = { Look.color = [1, 0, 0, 1], Sprite = { image = "cells.PNG", columns = 4, rows = 2, rate = 2 } }
        poster.Look.model = "cells.PNG"
        [spawners.many]
        count = 20
        prefab = "arm"
        Play.stagger = true)");
    ASSERT_TRUE(added) << added.error().message;
    const auto& assets = world.singleton<Assets>();
    EXPECT_EQ(of<Playback>("one").clip, *(*assets.model(of<Look>("one").model))->find_clip("wave"));
    EXPECT_TRUE(of<Look>("one").blend == Blend::add && of<Playback>("one").speed == 2 && !of<Playback>("one").loop);
    EXPECT_EQ((*assets.model(of<Look>("fire").model))->clips.at(0).duration(), 4);
    EXPECT_TRUE(of<Look>("fire").color.g == 0 && of<Look>("fire").model == "cells.PNG #1");
    EXPECT_EQ(of<LocalToWorld>("poster").value, mat4x3(1));
    EXPECT_EQ(world.singleton<Camera>().distance, 22);
    std::set<float> times;
    world.query<const Playback>().each([&](const Playback& playback) { times.insert(playback.time); });
    EXPECT_EQ(times.size(), 21U);

    const Look look = of<Look>("one");
    ASSERT_TRUE(save_world(world, folder.path("a.save")));
    world.destroy(world.query<const Look>());
    ASSERT_TRUE(load_world(world, folder.path("a.save")));
    EXPECT_TRUE(of<Look>("one") == look);

    EXPECT_TRUE(add("entities.again.Look.model = 'cells.PNG'"));
    EXPECT_ERROR(add("entities.other.Look.model = 'cells.PNG'", "b.toml"), "already stands for", "level/cells.PNG");
}

TEST_F(LooksInScenes, AMistakeIsNamedAndAddsNothing) {
    for (const auto& [line, phrase] : std::initializer_list<std::pair<std::string, const char*>>{
             {"Look.model = 'shpere'", "did you mean 'sphere'"},
             {"Look.model = 'gone.glb'", "level/gone.glb"},
             {"Look.texture = 'wave.glsl'", "neither a PNG nor a JPEG"},
             {"Look.shader = 'gone.glsl'", "level/gone.glsl"},
             {"Look.model = 'wave.glsl'", "no glTF"},
             {R"(Look.model = "art\fox.glb")", "between folders"},
             {"Look.color = [255, 0, 0, 255]", "from 0 to 1"},
             {"Look.model = 'cone', Sprite.image = 'cells.PNG'", "cannot name a model"},
             {"Play = {}", "needs a Look"},
             {"Look = {}, Play = {}", "has no clips"},
             {"Look.model = '모델/arm.gltf', Play.clip = 'wafe'", "did you mean 'Wave'"},
             {"Sprite = { image = 'cells.PNG', columns = 0 }", "cannot have 0 columns"},
             {"Sprite = { image = 'cells.PNG', clips = [{ name = 'x', first = 1 }] }", "'x' is no run"},
             {"Playback.fade.weight = 2", "from 0 to 1"}}) {
        EXPECT_ERROR(add("[entities]\na.Look.model = 'cells.PNG'\nb = { " + line + " }"), "a.toml:3:", phrase);
    }
    EXPECT_ERROR(add("singletons.Camera.field_of_view = 60"), "radians");
    EXPECT_ERROR(add("singletons.Camera.pitch = 30"), "radians");
    EXPECT_FALSE(world.singleton<Assets>().model("cells.PNG"));
    EXPECT_EQ(world.entity_count(), 0U);
}

TEST(Assets, RefuseWhatCouldNotBeDrawn) {
    Assets assets;
    const Mesh cube = Mesh::cube(vec3(1));
    EXPECT_CHECK(assets.add("a", Mesh{{Vertex{}}, {0, 0, 1}}), "'a'", "beyond its vertices");
    EXPECT_CHECK(assets.add("a", Mesh{{Vertex{vec3(NAN)}}, {0, 0, 0}}), "NaN");
    EXPECT_CHECK(assets.add("a", cube, {{cube, 10}, {cube, 20}}), "must fall");
    EXPECT_CHECK(assets.add("a", Model{.mesh = cube, .parts = {{0, 39, {}}}}), "no run of its triangles");
    EXPECT_CHECK(assets.add("a", Texture{2, 2, {}}), "does not fit");
}

TEST(Camera, ARayGoesThroughWhatIsShownAtItsPoint) {
    for (const bool orthographic : {false, true}) {
        for (const vec3 from : {vec3(3, 4, 5), vec3(1, 9, 2)}) {
            Camera camera{.orthographic = orthographic};
            camera.look(from, {1, 0, 2});
            EXPECT_LT(glm::distance(camera.eye(), from), 1e-5);
            const Ray ray = camera.ray({150, 20}, {200, 100});
            const vec4 clip = camera.world_to_clip(2) * vec4(ray.origin + 7.0F * ray.direction, 1);
            EXPECT_LT(glm::distance(vec2(clip) / clip.w, vec2(0.5F, 0.6F)), 1e-5);
            EXPECT_LT(glm::distance(vec2(camera.project(ray.origin + 7.0F * ray.direction, {200, 100})), vec2(150, 20)),
                      0.01);
        }
    }
    EXPECT_NEAR((Camera::flat(30, {0, 5}).world_to_clip(1) * vec4(0, 20, 3, 1)).y, 1, 1e-6);
}

}  // namespace
