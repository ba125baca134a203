#include <shoal/scene.hpp>

#include <filesystem>
#include <numeric>

#include "assets/reference.hpp"
#include "crowd/character.hpp"
#include "crowd/crowd.hpp"
#include "crowd/view.hpp"
#include "render/studio.hpp"

namespace {

using namespace studio;

class Models : public Studio {
protected:
    Models() : Studio({320, 180}) {
        environment().towards_sun = {0.3F, 0.8F, 0.5F};
        world.singleton<Quality>().detail = 1000;
    }

    Image picture_of(const Model& model, std::optional<Playback> playback = {}) {
        assets().add("model", model);
        const Entity entity = put({.model = "model"});
        if (playback) world.add(entity, *playback);
        show();
        world.destroy(entity);
        return image;
    }

    /// A still model with the same surfaces, whose corners are where the file's own formulas put them.
    static Model with_corners(const Model& baked, const std::vector<reference::Corner>& corners) {
        Model still{.parts = baked.parts, .textures = baked.textures};
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            Vertex& vertex = still.mesh.vertices.emplace_back(baked.mesh.vertices[baked.mesh.indices[i]]);
            vertex.position = corners[i].position;
            vertex.normal = corners[i].normal;
            still.mesh.indices.push_back(i);
        }
        return still;
    }

    /// Returns by how much the poses have differed from the model at rest.
    double expect_as_the_file_says(const std::string& path) {
        SCOPED_TRACE(path);
        const Model model = *load_model(path);
        reference::Gltf direct(path);
        camera() = {.yaw = 0.9F};
        camera().fit(model.mesh.bounds());
        const Image rest = picture_of(model);
        EXPECT_GT(lit().size(), 40);
        double moved = 0;
        for (std::uint32_t clip = 0; clip < model.clips.size(); ++clip) {
            const float time = 0.37F * model.clips[clip].duration();
            const Image baked = picture_of(model, Playback{.clip = clip, .time = time});
            EXPECT_LT(unlike(baked, picture_of(with_corners(model, direct.pose(static_cast<int>(clip), time)))), 0.002)
                << model.clips[clip].name;
            moved = std::max(moved, unlike(baked, rest));
        }
        return moved;
    }

    /// Compares the last picture with a stored one. With SHOAL_NEW_PICTURES set, it writes the picture instead; look at
    /// it before you keep it.
    void expect_like(const std::string& name) {
        const std::string path = TESTS "render/pictures/" + name + ".png";
        ASSERT_TRUE(!std::getenv("SHOAL_NEW_PICTURES") || image.save_png(path));
        const Texture stored = *load_texture(path);
        Image expected{stored.width, stored.height, {}};
        for (std::size_t i = 0; i < stored.pixels.size(); ++i) {
            if (i % 4 != 3) expected.pixels.push_back(stored.pixels[i]);
        }
        EXPECT_LT(unlike(image, expected), 0.01) << (image.save_png(name + ".png") ? "see " + name + ".png" : "");
    }
};

TEST_F(Models, ABakedPoseLooksLikeTheFilesOwnFormulas) {
    EXPECT_GT(expect_as_the_file_says(TESTS "assets/samples/arm.gltf"), 0.01);
}

TEST_F(Models, SoDoThoseOfThePublicModels) {
    if (!std::filesystem::is_directory(PUBLIC_MODELS)) GTEST_SKIP() << "there is no folder " PUBLIC_MODELS;
    int moving = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(PUBLIC_MODELS)) {
        if (entry.path().extension() == ".gltf" && entry.path().parent_path().filename() == "glTF")
            moving += expect_as_the_file_says(entry.path()) > 0.005 ? 1 : 0;
    }
    EXPECT_GE(moving, 7);
}

TEST_F(Models, ACrossFadeLiesBetweenItsClips) {
    const Model arm = *load_model(TESTS "assets/samples/arm.gltf");
    camera() = {};
    camera().fit(arm.mesh.bounds());
    const float time = 0.4F * arm.clips.at(0).duration();
    Model between{.mesh = arm.pose(0, time), .parts = arm.parts, .textures = arm.textures};
    const Mesh other = arm.pose(1, 0.2F);
    for (std::size_t i = 0; i < other.vertices.size(); ++i) {
        for (vec3 Vertex::* field : {&Vertex::position, &Vertex::normal})
            between.mesh.vertices[i].*field = glm::mix(between.mesh.vertices[i].*field, other.vertices[i].*field, 0.4F);
    }
    const Image fading =
        picture_of(arm, Playback{.time = time, .fade = {.clip = 1, .time = 0.2F, .loop = false, .weight = 0.4F}});
    EXPECT_LT(unlike(fading, picture_of(between)), 0.001);
    EXPECT_GT(unlike(fading, picture_of(arm, Playback{.time = time})), 0.005);
    EXPECT_EQ(unlike(picture_of(arm, Playback{.clip = 99}), picture_of(arm)), 0);
}

TEST_F(Models, ADistantCrowdDoesNotThinOut) {
    assets().add("person", *parse_model(crowd::to_glb(crowd::make_character()), "person"));
    for (int i = 0; i < 300; ++i) {
        const ivec2 place(i % 20, i / 20);
        world.add(put({.model = "person", .lit = false}, vec3(2.37F * vec2(place) - 20.0F, 0)),
                  Rotation{math::angle_axis(static_cast<float>(i), {0, 1, 0})});
    }
    app.tick();
    camera() = Camera::flat(45);
    const auto cover = [&] {
        show();
        return std::accumulate(image.pixels.begin(), image.pixels.end(), 0.0);
    };
    const double fine = cover();
    const std::uint64_t triangles = stats().triangles;
    world.singleton<Quality>().detail = 1;
    EXPECT_NEAR(cover() / fine, 1, 0.25);
    EXPECT_LT(stats().triangles, triangles / 5);
}

TEST_F(Models, TheCrowdTakesADrawForEachLevelAndPassWhateverItPlays) {
    app.add_plugin(crowd::Plugin{});
    ASSERT_TRUE(Scene::parse(crowd::scene_text(), "crowd")->add_to(app, {.settings = {{"crowd.count", "600"}}}));
    app.add_plugin(crowd::View{});
    app.schedule().set_enabled("crowd.counts", false);
    world.set_singleton(Quality{.detail = 2});
    for (int tick = 0; tick < 30; ++tick) app.tick();
    show();
    expect_like("crowd");

    world.destroy(world.query<With<Look>, Without<Playback>>());
    show();
    const RenderStats mixed = stats();
    EXPECT_GT(mixed.seen, 150U);
    EXPECT_LE(mixed.draws, (1 + TierFeatures::max_cascades) * Assets::max_levels);
    world.query<Playback>().each([](Playback& playback) { playback = {}; });
    show();
    EXPECT_EQ(stats().draws, mixed.draws);
}

}  // namespace
