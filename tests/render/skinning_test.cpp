#include <shoal/animation.hpp>

#include <filesystem>
#include <set>

#include "animation/rigs.hpp"
#include "render/studio.hpp"

namespace {

using namespace studio;

/// Holds what the vertex shader skins to a still mesh that the processor has skinned.
class Skinning : public Studio {
protected:
    Skinning() : Studio({320, 180}) {
        app.add_plugin(AnimationPlugin{});
        environment().towards_sun = {0.3F, 0.8F, 0.5F};
        world.singleton<Quality>().detail = 1000;
    }

    void frame(const Model& model) {
        camera() = {.yaw = 0.9F};
        camera().fit(model.mesh.bounds());
    }

    template <class... Ts>
    Image picture_of(const Model& model, vec3 scale, const Ts&... components) {
        assets().add("model", model);
        const Entity entity = put({.model = "model"}, vec3(0), scale);
        (world.add(entity, components), ...);
        show();
        world.destroy(entity);
        return image;
    }

    Image picture_of_pose(const Model& model, const PoseInputs& inputs, vec3 scale = vec3(1)) {
        SkeletonPose pose;
        sample_pose(model, inputs, pose);
        return picture_of({.mesh = model.pose(pose), .parts = model.parts, .textures = model.textures}, scale);
    }

    /// Returns by how much the poses have differed from the model at rest.
    double expect_as_on_the_processor(Model model, vec3 scale = vec3(1)) {
        frame(model);
        const Image rest = picture_of(model, scale);
        double moved = 0;
        for (std::uint32_t clip = 0; clip < std::min<std::size_t>(model.clips.size(), 3); ++clip) {
            const Animator animator{{{.clips = {{model.clips[clip].name, 3}, {model.clips[0].name}}, .phase = 0.6F}}};
            const Image live = picture_of(model, scale, animator);
            EXPECT_LT(unlike(live, picture_of_pose(model, {&animator}, scale)), 0.002) << "live, clip " << clip;
            moved = std::max(moved, unlike(live, rest));

            Model by_bones = model;
            by_bones.skin.changes_winding = true;  // Such a model is never drawn from frames of vertices.
            const Playback fading{
                .clip = clip,
                .time = 0.7F * model.clips[clip].duration(),
                .fade = {.clip = clip == 0 ? 99U : 0U, .time = model.clips[0].start + 0.1F, .weight = 0.2F}};
            EXPECT_LT(unlike(picture_of(by_bones, scale, fading), picture_of_pose(model, {.playback = &fading}, scale)),
                      0.002)
                << "baked, clip " << clip;
        }
        return moved;
    }
};

TEST_F(Skinning, TheSampleIsDrawnAsTheProcessorSkinsIt) {
    EXPECT_GT(expect_as_on_the_processor(*load_model(TESTS "assets/samples/arm.gltf")), 0.01);
}

TEST_F(Skinning, SoAreThePublicModels) {
    if (!std::filesystem::is_directory(PUBLIC_MODELS)) GTEST_SKIP() << "there is no folder " PUBLIC_MODELS;
    int moving = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(PUBLIC_MODELS)) {
        if (entry.path().extension() != ".gltf" || entry.path().parent_path().filename() != "glTF") continue;
        SCOPED_TRACE(entry.path());
        moving += expect_as_on_the_processor(*load_model(entry.path().string())) > 0.005 ? 1 : 0;
    }
    EXPECT_GE(moving, 7);
}

TEST_F(Skinning, AVertexMayHaveMoreThanFourJoints) {
    Model model = rigs::model_of(crowd::make_character());
    std::vector<MeshSkin::Influence> spread;
    const MeshSkin::Influence* own = model.skin.influences.data();
    for (MeshSkin::Vertex& vertex : model.skin.vertices) {
        spread.push_back({own->joint, 0.5F});
        for (std::uint32_t joint = 0; joint < 10; ++joint) spread.push_back({joint, 0.05F});
        own += std::exchange(vertex.influence_count, 11);
    }
    model.skin.influences = spread;
    EXPECT_GT(expect_as_on_the_processor(model), 0.005);
}

TEST_F(Skinning, WhatAClipMirrorsShowsItsOutsideAlsoOnAMirroredEntity) {
    Model model = rigs::model_of(crowd::make_character());
    const PoseLayout layout(model.skeleton);
    for (std::size_t frame = 0; frame < model.clips[2].times.size(); ++frame)
        model.clips[2]
            .rows[frame * layout.size + PoseLayout::scale * layout.stride + *model.skeleton.find_bone("chest")] = -1;
    model.skin.changes_winding = true;
    for (const float side : {1.0F, -1.0F}) {
        frame(model);
        const Playback running{.clip = 2, .time = 0.2F};
        const Image expected = picture_of_pose(model, {.playback = &running}, {side, 1, 1});
        EXPECT_LT(unlike(picture_of(model, {side, 1, 1}, running), expected), 0.002);
        EXPECT_LT(unlike(picture_of(model, {side, 1, 1}, running, Animator{}), expected), 0.002);
    }
}

TEST_F(Skinning, ALargeModelPlaysFramesOfBonesAndASmallOneFramesOfVertices) {
    EXPECT_FALSE(SkinTextures(rigs::model_of(crowd::make_character())).plays_bones);
    crowd::Rigged rigged = crowd::make_character();
    rigged.mesh.vertices.resize(20'000, rigged.mesh.vertices[0]);
    rigged.bindings.resize(20'000);
    const Model large = rigs::model_of(rigged);
    const SkinTextures textures(large);
    EXPECT_TRUE(textures.plays_bones);
    EXPECT_EQ(textures.poses.size(), (1 + large.frame_count()) * 3 * large.skeleton.bones.size());
    frame(large);
    const Playback running{.clip = 2, .time = 0.2F};
    EXPECT_LT(unlike(picture_of(large, vec3(1), running), picture_of_pose(large, {.playback = &running})), 0.002);
}

TEST_F(Skinning, EachInstanceHasItsOwnPoseAndDrawingChangesNoState) {
    const Model model = rigs::model_of(crowd::make_character());
    assets().add("model", model);
    camera() = Camera::flat(6);
    const auto place = [](int i) {
        return vec3(i % 5 == 0 ? 900 : 0.06F * static_cast<float>(i) - 5, 0.8F * static_cast<float>(i % 4) - 2.5F, 0);
    };
    for (int i = 0; i < 150; ++i) {
        const Entity entity = put({.model = "model"}, place(i));
        world.add(entity, Playback{.clip = 2, .time = 0.004F * static_cast<float>(i)});
        if (i % 9 != 0) world.add(entity, Animator{});
    }
    const std::uint64_t hash = world.state_hash();
    const Image live = show();
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_LE(stats().draws, 4U);
    for (const Entity entity : world.query<With<Animator>>().entities()) world.remove<Animator>(entity);
    EXPECT_LT(unlike(live, show()), 0.005);
}

TEST_F(Skinning, BetweenTicksWhatIsAttachedStaysOnItsBone) {
    assets().add("model", rigs::model_of(crowd::make_hero()));
    camera() = Camera::flat(3);
    const Entity hero = put({.model = "model", .color = red, .lit = false}, {0, -1, 0});
    world.add(hero, Animator{.reach = {{.bone = "left hand"}}});
    const Entity ball = world.spawn(Look{.model = "sphere", .color = green, .lit = false});
    attach(world, ball, hero, {.bone = "left hand", .position = {0, 0, 0.5F}, .scale = vec3(0.05F)}).require();
    // The hand jumps by a quarter of a metre in each tick, so a pose of the wrong moment would leave the ball in the
    // air.
    app.add_system("wave", [](Query<Animator> animators, const Time& time) {
        animators.each(
            [&](Animator& animator) { animator.reach[0].target = {0.68F, time.tick % 2 == 0 ? 0.55F : 0.3F, 0}; });
    });
    for (int i = 0; i < 3; ++i) show(1.0);  // Nothing glides in its first ticks.
    std::set<int> heights;
    for (int i = 0; i < 6; ++i) {
        show(0.4);
        ivec2 centre(0);
        for (int k = 0; k < 320 * 180; ++k)
            centre = pixel(k % 320, k / 320).g > 200 ? ivec2(k % 320 - 1, k / 320 - 1) : centre;
        ASSERT_NE(centre, ivec2(0));
        int touching = 0;
        for (int k = 0; k < 81; ++k) touching += pixel(centre.x + k % 9 - 4, centre.y + k / 9 - 4).r > 200 ? 1 : 0;
        EXPECT_GT(touching, 8) << "frame " << i;
        heights.insert(centre.y);
    }
    EXPECT_GE(heights.size(), 3U);
}

}  // namespace
