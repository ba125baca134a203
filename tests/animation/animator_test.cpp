#include <shoal/scene.hpp>

#include "animation/stage.hpp"

namespace {

using namespace stage;

class Animators : public testing::Test, protected Stage {
protected:
    Animators() {
        app.add_system("listen",
                       [this](EventReader<MarkerPassed>& markers, EventReader<ClipFinished>& ends) {
                           for (const MarkerPassed& marker : markers.read()) heard += marker.name + " ";
                           for (const ClipFinished& end : ends.read())
                               heard += "finished " + std::to_string(end.clip) + " ";
                       })
            .last()
            .after("visual.playback");
    }

    /// The events of one entity with this component, over some ticks.
    template <class T>
    std::string events_of(T player, int ticks) {
        const Entity entity = spawn("walker", std::move(player));
        tick(ticks);
        world.destroy(entity);
        return std::exchange(heard, {});
    }

    std::string heard;
};

TEST_F(Animators, EachMarkerIsPassedOnceALapEitherWayAtAnySpeed) {
    const std::tuple<float, bool, int, const char*> cases[] = {
        {1, true, 100, "left right end left right "},          {-1, true, 100, "end right left end right "},
        {1, false, 100, "left right end finished 1 "},         {-1, false, 100, "end right left finished 1 "},
        {135, true, 1, "left right end left right end left "}, {0, true, 10, ""}};
    for (const auto& [speed, loop, ticks, expected] : cases) {
        EXPECT_EQ(events_of(Playback{.clip = 1, .speed = speed, .loop = loop}, ticks), expected) << speed;
        EXPECT_EQ(events_of(Animator{{{.clips = {{"Walk"}}, .speed = speed, .loop = loop}}}, ticks), expected) << speed;
    }
    // A step of a whole quarter lands on the markers and on the seam.
    EXPECT_EQ(events_of(Playback{.clip = 1, .speed = 0.25F / Time().dt}, 9), "left right end left right end left ");
    EXPECT_EQ(events_of(Animator{{{.clips = {{"Walk", 1}, {"Idle", 2}}}}}, 200), "") << "only the heaviest clip sends";
    EXPECT_EQ(events_of(Animator{{{.clips = {{"Walk"}}, .weight = 0}}}, 100), "");
}

TEST_F(Animators, BlendedClipsKeepInStepAndALayerFades) {
    const Entity hero = spawn("walker", Animator{{{.clips = {{"Walk", 2}, {"Idle", 1}}}}});
    world.get<Animator>(hero).layers[0].fade_to(0, 2);
    tick(30);
    AnimationLayer& layer = world.get<Animator>(hero).layers[0];
    EXPECT_NEAR(layer.phase, 0.5F / ((2 * 1 + 4) / 3.0F), 1e-5F);
    EXPECT_NEAR(layer.weight, 0.75F, 1e-5F);
    tick(100);
    EXPECT_EQ(std::pair(layer.weight, layer.fade_rate), std::pair(0.0F, 0.0F));
}

TEST_F(Animators, RootMotionMovesTheEntityEvenlyAcrossTheSeamAndHoldsThePose) {
    const RootMotion hips{.bone = "hips"};
    const Entity by_layer = spawn("walker", Animator{.layers = {playing("Walk")}, .root_motion = hips});
    const Entity by_playback = spawn("walker", Playback{.clip = 1, .speed = -2}, Animator{.root_motion = hips});
    const Entity by_hand =
        spawn("walker", Animator{.layers = {playing("Walk")}, .root_motion = {.bone = "hips", .moves_entity = false}});
    world.add(by_layer, Rotation{math::angle_axis(math::pi / 2, {0, 1, 0})});
    world.add(by_layer, Scale{vec3(2)});
    for (int ticks = 1; ticks <= 150; ++ticks) {
        tick();
        const float walked = 1.5F * static_cast<float>(ticks) / 60;
        EXPECT_CLOSE(position(by_layer), vec3(2 * walked, 0, 0), 0.001F);
        EXPECT_CLOSE(position(by_playback), vec3(0, 0, -2 * walked), 0.001F);
        EXPECT_CLOSE(world.get<const Animator>(by_hand).root_motion.moved, vec3(0, 0, 0.025F), 1e-4F);
        EXPECT_CLOSE(bone(by_hand, "hips")[3] * vec3(1, 0, 1), vec3(0), 1e-5F);
    }
}

TEST_F(Animators, RootMotionThatTurnsGoesRoundItsCircleAndBlends) {
    const RootMotion hips{.bone = "hips", .turns = true};
    const Entity runner = spawn("walker", Animator{.layers = {playing("Run")}, .root_motion = hips});
    const Entity half = spawn("walker", Animator{.layers = {playing("Walk"),
                                                            {.clips = {{"Run"}}, .weight = 0.5F},
                                                            {.clips = {{"Idle"}}, .mask = {"chest"}}},
                                                 .root_motion = hips});
    for (int ticks = 1; ticks <= 240; ++ticks) {
        tick();
        const float angle = static_cast<float>(ticks) * math::pi / 120;
        EXPECT_CLOSE(position(runner), 2.0F * vec3(1 - math::cos(angle), 0, math::sin(angle)), 0.01F);
        EXPECT_CLOSE(bone(runner, "hips")[2], math::direction_of(angle, 0), 0.005F);
        EXPECT_NEAR(world.get<const Animator>(half).root_motion.turned, math::pi / 240, 2e-4F);
    }
}

TEST_F(Animators, AnAttachmentIsOnItsBoneInTheSameTickThroughFades) {
    const Entity live = spawn("hero", Animator{{playing("Run"), {.clips = {{"Aim"}}, .mask = {"chest"}, .weight = 0}},
                                               {{.bone = "chest", .target = {5, 5, 5}}}});
    const Entity member = spawn("hero", Playback{.clip = 2}, Scale{vec3(1.5F)});
    const Entity statue = spawn("hero");
    std::vector<std::pair<Entity, Entity>> swords;
    for (const Entity owner : {live, member, statue, live}) {
        swords.emplace_back(world.spawn(), owner);
        ASSERT_TRUE(attach(world, swords.back().first, owner, {.bone = "right hand"}));
    }
    const Entity tip = world.spawn(BoneAttachment{.bone = "head", .position = {0, 0.5F, 0}});
    world.set_parent(tip, live).require();
    for (int ticks = 0; ticks < 60; ++ticks) {
        for (const auto& [sword, owner] : swords) EXPECT_CLOSE(position(sword), bone(owner, "right hand")[3], 1e-4F);
        EXPECT_NEAR(glm::length(world.get<const LocalToWorld>(swords[1].first).value[1]), 1.5F, 1e-3F);
        if (ticks == 20) world.get<Playback>(member).play({.clip = 3}, 0.5F);
        if (ticks == 20) world.get<Animator>(live).layers[1].fade_to(1, 0.5F);
        world.get<Position>(live).value.x += 0.1F;
        tick();
        EXPECT_CLOSE(position(tip), bone(live, "head") * vec4(0, 0.5F, 0, 1), 1e-4F);
        EXPECT_CLOSE(world.get<const LocalToWorld>(swords[0].first).value[2], bone(live, "right hand")[2], 1e-4F);
    }
    const Entity loose = world.spawn();
    EXPECT_ERROR(attach(world, loose, live, {.bone = "rihgt hand"}), "did you mean 'right hand'");
    EXPECT_FALSE(world.has<Parent>(loose));
    world.destroy(live);
    EXPECT_FALSE(world.alive(tip));
}

TEST_F(Animators, AWrongNameIsPassedOverWithOneWarning) {
    const support::Warnings warnings;
    const Entity hero = spawn("hero", Animator{{playing("Wlak")}});
    world.set_parent(world.spawn(BoneAttachment{"tail"}), hero).require();
    tick(3);
    const std::string said = support::Warnings::take();
    EXPECT_TRUE(support::mentions(said, {"'hero'", "did you mean 'Walk'", "unknown bone 'tail'"}));
    EXPECT_EQ(std::ranges::count(said, '\n'), 2);
    EXPECT_LT(plain::largest_gap(pose_of(world, hero)->bones, model("hero").skeleton.rest_pose().bones), 1e-6F);
}

TEST_F(Animators, ASceneNamesClipsAndBonesAndHearsOfItsMistakes) {
    const auto add = [&](std::string_view clip, std::string_view bone) {
        const std::string text =
            detail::concat({"[entities.hero]\nLook.model = 'hero'\nAnimator.layers = [{ clips = [{ clip = '", clip,
                            "' }] }]\nchildren.hat.BoneAttachment.bone = '", bone, "'\n"});
        return Scene::parse(text, "a.toml")->add_to(app);
    };
    EXPECT_ERROR(add("Rnu", "head"), "a.toml:3", "did you mean 'Run'");
    EXPECT_ERROR(add("Run", "haed"), "a.toml:4", "did you mean 'head'");
    ASSERT_TRUE(add("Run", "head"));
    tick(5);
    const Names& names = world.singleton<const Names>();
    EXPECT_CLOSE(position(world.query<With<BoneAttachment>>().entities().at(0)), bone(*names.find("hero"), "head")[3],
                 1e-5F);
}

/// Everything at once: blends, root motion, IK, hit boxes on bones, and ragdolls.
struct Parade : Stage {
    explicit Parade(int threads = 1, SimdTarget simd = {}, bool is_empty = false) : Stage(threads, simd) {
        if (is_empty) return;
        world.spawn(Collider{.shape = Shape::plane});
        const RagdollPlan plan = *plan_ragdoll(model("walker"));
        Random random(4);
        for (int i = 0; i < 300; ++i) {
            const AnimationLayer gait{.clips = {{"Walk", random.uniform(0, 1)}, {"Run", random.uniform(0, 1)}},
                                      .phase = random.uniform(0, 1)};
            const Entity hero = spawn("walker", Playback{.time = random.uniform(0, 3)});
            world.get<Position>(hero).value = random.in_box({-50, 0, -50}, {50, 0, 50});
            if (i % 5 != 1)
                world.add(hero, Animator{{gait, {.clips = {{"Recoil"}}, .additive = true}},
                                         {{.bone = "head"}},
                                         {{.bone = "left hand"}},
                                         {"hips", true}});
            attach(world, world.spawn(Collider{.radius = 0.1F, .layers = 2, .mask = 2}), hero, {"left hand"}).require();
            if (i % 100 == 0) make_ragdoll(world, hero, plan).require();
        }
    }

    std::uint64_t hash_after(int ticks) {
        tick(ticks);
        return world.state_hash();
    }
};

TEST(Animation, HasTheSameBitsOnAnyThreadsAndTargetAndAfterASnapshotOrASave) {
    Parade first;
    first.tick(10);
    Snapshot snapshot;
    snapshot.capture(first.world).require();
    const std::string save = *save_to_memory(first.world);
    const std::uint64_t expected = first.hash_after(15);
    for (const SimdTarget simd : SimdTarget::available()) EXPECT_EQ(Parade(3, simd).hash_after(25), expected);

    snapshot.restore(first.world);
    EXPECT_EQ(first.hash_after(15), expected);
    Parade loaded(2, {}, true);
    const Result<LoadReport> report = SaveFile::parse(save, "parade")->load_into(loaded.world);
    ASSERT_TRUE(report) << report.error().message;
    EXPECT_EQ(loaded.hash_after(15), expected);
}

TEST(Animation, PeersMustAgreeOnTheBones) {
    const auto digests = [](float change) {
        Stage stage;
        Model model = walker();
        model.clips[1].rows[100] += change;
        stage.world.singleton<Assets>().add("walker", model);
        std::vector<std::uint64_t> all;
        for (const AssetDigest& digest : stage.app.run_hooks().assets()) all.push_back(digest.hash);
        return all;
    };
    EXPECT_EQ(digests(0), digests(0));
    EXPECT_NE(digests(0), digests(0.001F));
}

}  // namespace
