#include <filesystem>

#include "animation/stage.hpp"
#include "assets/reference.hpp"

namespace {

using namespace stage;

/// Holds the skin under a live pose to the formulas of glTF. Returns the number of clips.
std::size_t expect_live_as_the_file_says(const std::string& path) {
    SCOPED_TRACE(path);
    const Model model = *load_model(path);
    reference::Gltf direct(path);
    Random random(1);
    for (std::size_t index = 0; index < model.clips.size(); ++index) {
        const Clip& clip = model.clips[index];
        for (int round = 0; round < (support::sanitized ? 1 : 5); ++round) {
            Animator animator{{playing(clip.name)}};
            const float phase = animator.layers[0].phase = random.uniform(0, 1);
            SkeletonPose pose;
            sample_pose(model, {&animator}, pose);
            const Mesh mesh = model.pose(pose);
            const auto corners = direct.pose(static_cast<int>(index), glm::mix(clip.start, clip.duration(), phase));
            double most = 0;
            for (std::size_t i = 0; i < corners.size(); ++i)
                most = std::max(
                    most, glm::distance(glm::dvec3(mesh.vertices[mesh.indices.at(i)].position), corners[i].position));
            EXPECT_LE(most, 0.001 * model.mesh.bounds().size()) << clip.name << " at " << phase;
        }
    }
    return model.clips.size();
}

TEST(LivePoses, AreWhatTheSamplesFileSays) {
    EXPECT_EQ(expect_live_as_the_file_says(TESTS "assets/samples/arm.gltf"), 2U);
}

TEST(LivePoses, AreWhatThePublicFilesSay) {
    if (!std::filesystem::is_directory(PUBLIC_MODELS)) GTEST_SKIP() << "there is no folder " PUBLIC_MODELS;
    std::size_t clips = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(PUBLIC_MODELS)) {
        if (entry.path().extension() == ".gltf" && entry.path().parent_path().filename() == "glTF")
            clips += expect_live_as_the_file_says(entry.path());
    }
    EXPECT_GE(clips, 18U);
}

/// A random layer, and the same for the plain reference.
std::pair<AnimationLayer, plain::Poser::Layer> random_layer(Random& random, const Skeleton& skeleton) {
    AnimationLayer layer{.additive = random.below(3) == 0,
                         .weight = random.below(2) == 0 ? 1 : random.uniform(0, 1),
                         .phase = random.uniform(0, 1)};
    plain::Poser::Layer same{.phase = layer.phase, .additive = layer.additive};
    float sum = 0;
    for (std::uint32_t count = 1 + random.below(4); count > 0; --count) {
        same.parts.push_back({random.below(4), random.uniform(0.01F, 2)});
        layer.clips.push_back({"clip " + std::to_string(same.parts.back().clip), same.parts.back().weight});
        sum += same.parts.back().weight;
    }
    for (plain::Poser::Part& part : same.parts) part.weight /= sum;

    const auto bones = static_cast<std::uint32_t>(skeleton.bones.size());
    for (std::vector<std::string>* names : {&layer.mask, &layer.except}) {
        for (std::uint32_t count = random.below(3); count > 0; --count)
            names->push_back(skeleton.bones[random.below(bones)].name);
    }
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        const auto names = [&](const auto& list, std::uint32_t each) {
            return std::ranges::count(list, skeleton.bones[each].name) > 0;
        };
        std::uint32_t decides = bone;
        while (decides != Skeleton::no_bone && !names(layer.mask, decides) && !names(layer.except, decides))
            decides = skeleton.bones[decides].parent;
        const bool is_in = decides == Skeleton::no_bone ? layer.mask.empty() : !names(layer.except, decides);
        same.weights.push_back(is_in ? layer.weight : 0);
    }
    return {layer, same};
}

TEST(LivePoses, BlendAsThePlainReferenceDoesWithTheSameBitsOnEveryTarget) {
    Random random(2);
    for (const int bones : {1, 16, 37}) {
        const Model model = rigs::model_of(rigs::tree(bones));
        plain::Poser poser(model);
        for (int round = 0; round < 60; ++round) {
            Animator animator;
            std::vector<plain::Poser::Layer> layers;
            for (std::uint32_t count = random.below(4); count > 0; --count)
                std::tie(animator.layers.emplace_back(), layers.emplace_back()) = random_layer(random, model.skeleton);
            std::vector<mat4x3> expected;
            poser.pose(layers, expected);
            SkeletonPose best;
            sample_pose(model, {&animator}, best);
            ASSERT_LT(plain::largest_gap(best.bones, expected), 2e-5F) << bones << " bones, round " << round;
            for (const SimdTarget simd : SimdTarget::available()) {
                SkeletonPose pose;
                sample_pose(model, {&animator}, pose, simd);
                ASSERT_EQ(pose.bones, best.bones);
            }
        }
    }
}

TEST(LivePoses, AParameterBlendsTheTwoClipsRoundIt) {
    const auto pose_of_layer = [](const AnimationLayer& layer) {
        const Animator animator{{layer}};
        SkeletonPose pose;
        sample_pose(walker(), {&animator}, pose);
        return pose.bones;
    };
    const auto at = [&](float speed) {
        return pose_of_layer({.clips = {{"Run", 1, 4}, {"Idle", 1, 0}, {"Walk", 1, 2}},
                              .by_parameter = true,
                              .parameter = speed,
                              .phase = 0.3F});
    };
    EXPECT_EQ(at(2.5F), pose_of_layer({.clips = {{"Walk", 3}, {"Run", 1}}, .phase = 0.3F}));
    EXPECT_EQ(at(-1), pose_of_layer({.clips = {{"Idle"}}, .phase = 0.3F}));
    EXPECT_EQ(at(NAN), at(-1));
    EXPECT_EQ(at(9), pose_of_layer({.clips = {{"run"}}, .phase = 0.3F}));
}

TEST(LivePoses, MorphTargetsBlendAndAddUnlessTheLayerHasAMask) {
    const Model arm = *load_model(TESTS "assets/samples/arm.gltf");
    const auto weight_with = [&](std::vector<AnimationLayer> layers) {
        const Animator animator{std::move(layers)};
        SkeletonPose pose;
        sample_pose(arm, {&animator}, pose);
        return pose.morph_weights.at(0);
    };
    const float rest = arm.skeleton.morph_weights.at(0);
    const auto is_morphing = [&](std::size_t clip) {
        return arm.skeleton_pose(clip, 0.6F * arm.clips[clip].duration()).morph_weights[0] != rest;
    };
    const Clip& clip = arm.clips[is_morphing(0) ? 0 : 1];
    AnimationLayer layer{.clips = {{clip.name}}, .phase = 0.6F};
    const float whole = weight_with({layer});
    const float first = weight_with({playing(clip.name)});
    ASSERT_GT(std::abs(whole - rest), 0.05F);
    layer.weight = 0.25F;
    EXPECT_NEAR(weight_with({layer}), glm::mix(rest, whole, 0.25F), 1e-6F);
    layer.additive = true;
    EXPECT_NEAR(weight_with({layer}), rest + 0.25F * (whole - first), 1e-6F);
    layer.mask = {arm.skeleton.bones[0].name};
    EXPECT_EQ(weight_with({layer}), rest);
}

TEST(LivePoses, APlaybackIsTheFirstLayerAndItsFadeKeepsTheLimbsLong) {
    Stage stage;
    const Playback fading{.clip = 2, .time = 0.15F, .fade = {.clip = 2, .time = 0.5F, .weight = 0.5F}};
    const auto thigh_length = [&](Entity entity) {
        return glm::distance(stage.bone(entity, "left thigh")[3], stage.bone(entity, "left shin")[3]);
    };
    EXPECT_NEAR(thigh_length(stage.spawn("hero", fading, Animator{})), 0.42F, 0.001F);
    EXPECT_LT(thigh_length(stage.spawn("hero", fading)), 0.38F);
    const Entity still = stage.spawn("hero", Playback{.clip = 1, .time = 0.4F}, Animator{});
    EXPECT_LT(plain::largest_gap(pose_of(stage.world, still)->bones, stage.model("hero").skeleton_pose(1, 0.4F).bones),
              1e-5F);
    EXPECT_ERROR(bone_to_world(stage.world, still, "left thig"), "did you mean 'left thigh'");
    EXPECT_ERROR(pose_of(stage.world, stage.world.spawn()), "no Look");
}

TEST(Ik, ALimbReachesWhatItCanAndKeepsItsLengthsAndItsEndsOrientation) {
    Stage stage;
    const Entity hero = stage.spawn("hero", Animator{{playing("Walk")}, {}, {{.bone = "left foot", .pole = {0, 0, 1}}}},
                                    Scale{vec3(2)});
    const Entity twin = stage.spawn("hero", Animator{{playing("Walk")}}, Scale{vec3(2)});
    Random random(3);
    for (int round = 0; round < 200; ++round) {
        const Position place{random.in_box(vec3(-9), vec3(9))};
        const Rotation turn{math::angle_axis(random.uniform(0, 6), {0, 1, 0})};
        for (const Entity each : {hero, twin}) stage.world.add(each, place), stage.world.add(each, turn);
        const vec3 target = stage.bone(twin, "left thigh")[3] + random.direction() * random.uniform(0.3F, 2.5F);
        stage.world.get<Animator>(hero).reach[0].target = target;
        stage.tick();

        const vec3 hip = stage.bone(hero, "left thigh")[3], knee = stage.bone(hero, "left shin")[3];
        const mat4x3 foot = stage.bone(hero, "left foot");
        const vec3 along = glm::normalize(target - hip);
        EXPECT_CLOSE(foot[3], hip + along * std::min(glm::distance(target, hip), 1.68F), 0.003F);
        EXPECT_NEAR(glm::distance(hip, knee), 0.84F, 0.001F);
        EXPECT_CLOSE(foot[2], stage.bone(twin, "left foot")[2], 0.001F);
        EXPECT_GE(glm::dot(knee - hip - along * glm::dot(knee - hip, along), turn.value * vec3(0, 0, 1)), -0.002F);
    }
}

TEST(Ik, ALookTurnsByItsWeightUpToItsLimitAndAWildTargetDoesNoHarm) {
    Stage stage;
    const Entity hero =
        stage.spawn("hero", Animator{.look_at = {{.bone = "head"}}, .reach = {{.bone = "left hand", .weight = 0}}});
    const auto facing = [&](vec3 way, float weight, float max_angle) {
        stage.world.get<Animator>(hero).look_at[0] = {"head", vec3(0, 1.53F, 0) + way, {0, 0, 1}, weight, max_angle};
        stage.tick();
        return stage.bone(hero, "head")[2];
    };
    EXPECT_CLOSE(facing({3, 4, 0}, 1, 2), vec3(0.6F, 0.8F, 0), 1e-4F);
    EXPECT_CLOSE(facing({5, 0, 0}, 0.5F, 2), math::direction_of(math::pi / 4, 0), 1e-4F);
    EXPECT_CLOSE(facing({5, 0, -5}, 1, 0.3F), math::direction_of(0.3F, 0), 1e-4F);
    EXPECT_CLOSE(facing({0, 0, -5}, 1, 4), vec3(0, 0, -1), 1e-3F);
    for (const vec3 target : {vec3(NAN), vec3(INFINITY), vec3(1e30F), stage.bone(hero, "left upper arm")[3]}) {
        stage.world.get<Animator>(hero).reach[0] = {.bone = "left hand", .target = target};
        facing(target, 1, 1);
        EXPECT_LT(plain::largest_gap(pose_of(stage.world, hero)->bones, stage.model("hero").skeleton.rest_pose().bones),
                  3);
    }
}

}  // namespace
