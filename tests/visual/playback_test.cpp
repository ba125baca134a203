#include <shoal/ecs.hpp>
#include <shoal/math.hpp>
#include <shoal/visual.hpp>

#include "support/checks.hpp"
#include "visual/animation/keyframe_lookup.hpp"

namespace {

using namespace shoal;

/// Ticks of an eighth of a second, and a sprite with clips of 1 and 2 seconds.
class Playing : public testing::Test {
protected:
    Playing() {
        app.add_plugin(VisualPlugin{});
        world.singleton<Assets>().add("flame", Texture{12, 1, std::vector<std::uint8_t>(48)},
                                      {.columns = 12, .rate = 4, .clips = {{"short", 8, 4}, {"long", 0, 8}}});
    }

    Playback& start(const Playback& playback) {
        return world.get<Playback>(world.spawn(Look{.model = "flame"}, playback));
    }

    void run(int ticks) {
        while (ticks-- > 0) app.tick();
    }

    App app{{.threads = 1, .tick_rate = 8}};
    World& world = app.world();
    EventReader<ClipFinished> events{world};
};

TEST_F(Playing, LoopsAtAnySpeedAndInBothDirections) {
    const Playback* const all[] = {&start({}),
                                   &start({.speed = -1}),
                                   &start({.clip = 1, .speed = 35}),
                                   &start({.time = 0.5F, .speed = 0}),
                                   &start({.clip = 9}),
                                   &start({.time = NAN})};
    run(11);
    std::vector<float> times;
    for (const Playback* playback : all) times.push_back(playback->time);
    EXPECT_EQ(times, (std::vector{0.375F, 0.625F, 0.125F, 0.5F, 0.0F, 0.25F}));
    EXPECT_TRUE(events.empty());
}

TEST_F(Playing, AClipThatPlaysOnceSaysSoOnceAndCanBePlayedAgain) {
    for (const float speed : {1.0F, -1.0F}) {
        const Playback once{.clip = 1, .speed = speed, .loop = false};
        Playback& playback = start(once);
        for (int round = 0; round < 2; ++round) {
            run(15);
            EXPECT_TRUE(events.empty() && !playback.finished);
            run(9);
            const Events<ClipFinished> finished = events.read();
            ASSERT_EQ(finished.size(), 1U);
            EXPECT_TRUE(finished[0].clip == 1 && &world.get<Playback>(finished[0].entity) == &playback);
            EXPECT_EQ(playback.time, speed > 0 ? 2 : 0);
            playback.play(once);
            EXPECT_TRUE(playback.finished);
            if (round == 0) playback.start(once);
        }
    }
}

TEST_F(Playing, ACrossFadeRunsBothClipsAndCanTurnBack) {
    Playback& playback = start({});
    run(2);
    for (int tick = 0; tick < 3; ++tick) {
        playback.play({.clip = 1, .speed = 2}, 0.5F);
        run(1);
    }
    EXPECT_EQ((vec3{playback.time, playback.fade.time, playback.fade.weight}), vec3(0.75F, 0.625F, 0.25F));
    playback.play({.clip = 0}, 0.5F);
    EXPECT_EQ((vec3{playback.time, playback.fade.time, playback.fade.weight}), vec3(0.625F, 0.75F, 0.75F));
    run(4);
    EXPECT_EQ(playback.fade.weight, 0);
    playback.play({.clip = 1}, 0);
    EXPECT_EQ(playback.fade.weight, 0);
}

TEST_F(Playing, NothingJumpsAtTheEndsOfAClip) {
    Playback& door = start({.speed = 0, .loop = false});
    door.play({.speed = -1, .loop = false});
    run(1);
    EXPECT_EQ(door.time, 0);
    door.play({.loop = false});
    run(7);
    door.play({.clip = 1}, 1);
    run(2);
    EXPECT_EQ(vec2(door.fade.time, door.fade.speed), vec2(1, 0));
}

TEST_F(Playing, ASpriteShowsEachCellForAsLong) {
    const detail::KeyframeLookup keyframes(**detail::AssetsAccess::model(world.singleton<Assets>(), "flame"));
    std::vector<std::uint32_t> cells;
    for (const float time : {0.0F, 0.24F, 0.25F, 0.99F, 1.0F})
        cells.push_back(keyframes.sample({.time = time, .loop = false}, 0).frame);
    cells.push_back(keyframes.sample({.clip = 1, .time = 0.05F}, 0.1F).frame);
    EXPECT_EQ(cells, (std::vector<std::uint32_t>{8, 8, 9, 11, 11, 7}));
}

TEST(KeyframeLookup, FindsTheFramesThatASearchWould) {
    Random random(4);
    detail::ModelAsset asset;
    std::uint32_t frames = 0;
    for (const int count : {1, 2, 7, 300}) {
        std::vector<float> times{0};
        // With jumps, and with many frames in one slice.
        while (std::ssize(times) < count)
            times.push_back(times.back() + std::array{0.0F, 1e-5F, 0.3F}[random.below(3)]);
        asset.model.clips.push_back({.times = times});
        asset.first_frames.push_back(std::exchange(frames, frames + count));
    }
    const detail::KeyframeLookup keyframes(asset);
    for (std::uint32_t clip = 0; clip < 4; ++clip) {
        const std::vector<float>& times = asset.model.clips[clip].times;
        for (const float key : times) {
            for (const float time : {key, std::nextafter(key, 0.0F), random.uniform(0, times.back())}) {
                const std::size_t frame = std::ranges::upper_bound(times, time) - times.begin() - 1;
                const AnimationSample pose = keyframes.sample({.clip = clip, .time = time, .loop = false}, 0);
                ASSERT_EQ(pose.frame, asset.first_frames[clip] + frame);
                const bool is_last = frame + 1 == times.size();
                ASSERT_NEAR(pose.fractions,
                            is_last ? 0 : 65'535 * (time - times[frame]) / (times[frame + 1] - times[frame]),
                            is_last ? 0 : 1.01);
            }
        }
    }
}

TEST(PlaybackWithoutAModel, WarnsOnce) {
    const support::Warnings warnings;
    App app({.threads = 1});
    app.add_plugin(VisualPlugin{}).world().spawn(Look{.model = "only in the view"}, Playback{});
    app.tick();
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"stands still", "'only in the view'"}));
    app.tick();
    EXPECT_EQ(support::Warnings::take(), "");
}

}  // namespace
