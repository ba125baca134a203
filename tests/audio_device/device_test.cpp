#include <shoal/render.hpp>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "audio/listening.hpp"

namespace {

using namespace listening;

/// Updates a speaker until something holds, for up to 20 seconds.
bool comes_true(Speaker& speaker, const std::function<bool()>& holds) {
    for (int i = 0; i < 4000 && !holds(); ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        speaker.update();
    }
    return holds();
}

/// Has SDL play into a file.
class Device : public testing::Test {
protected:
    static void use(const char* driver, const std::string& file) {
        ::setenv("SDL_AUDIODRIVER", driver, 1);
        ::setenv("SDL_DISKAUDIOFILE", file.c_str(), 1);
    }

    Sound heard() const {
        const std::string bytes = folder.read("heard.raw");
        Sound sound{std::vector<float>(bytes.size() / 8 * 2), 2};
        bytes.copy(reinterpret_cast<char*>(sound.samples.data()), sound.samples.size() * sizeof(float));
        return sound;
    }

    support::TempFolder folder;
};

TEST_F(Device, WithNoneASpeakerIsSilent) {
    use("none such", "");
    Speaker speaker = Speaker::open();
    EXPECT_FALSE(speaker.audible());
    ASSERT_TRUE(speaker.add("click", {{1}}));
    speaker.play("click");
    speaker.stop(speaker.play("click", {.loop = true}), 9);
    EXPECT_EQ(speaker.playing(), 0U);
}

TEST_F(Device, GetsEverySample) {
    use("disk", folder.path("heard.raw"));
    {
        Speaker speaker = Speaker::open();
        ASSERT_TRUE(speaker.audible());
        EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_DFL) << "SDL has left the signals alone";
        ASSERT_TRUE(speaker.add("hum", {std::vector(5'000'000, 0.0F)}));
        speaker.play("hum");
        ASSERT_TRUE(speaker.add("hum", {std::vector(3000, 0.5F)}));
        EXPECT_EQ(speaker.playing(), 0U);
        speaker.play("hum", {.pan = 1});
        while (speaker.playing() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    vec2 sums(0);
    for (int i = 0; const float sample : heard().samples) sums[i++ % 2] += sample;
    EXPECT_EQ(sums, vec2(0, 1500));
}

TEST_F(Device, MayComeAndGoWhileMusicStreams) {
    use("none such", "");
    {
        Speaker speaker = Speaker::open();
        ASSERT_TRUE(speaker.load("theme", sample_path("long.ogg")));
        ASSERT_TRUE(speaker.add("quiet", sine(400, 0.3, 8000, 0)));
        const VoiceHandle music = speaker.play_music("theme", 0);
        // SDL takes a failed write for an unplugged device.
        use("disk", "/dev/full");
        ASSERT_TRUE(comes_true(speaker, [&] { return speaker.audible(); }));
        use("disk", folder.path("heard.raw"));
        const VoiceHandle blip = speaker.play("quiet", {.speed = 0.0625F});
        ASSERT_TRUE(comes_true(speaker, [&] { return !speaker.audible(); }));
        EXPECT_FALSE(speaker.is_playing(blip));
        ASSERT_TRUE(comes_true(speaker, [&] { return speaker.audible(); }));

        // Voices come and go against the audio thread meanwhile.
        const VoiceHandle timer = speaker.play("quiet", {.priority = 1});
        ASSERT_TRUE(comes_true(speaker, [&] {
            for (int i = 0; i < 40; ++i) speaker.set_pan(speaker.play("quiet"), 1);
            return !speaker.is_playing(timer);
        }));
        EXPECT_TRUE(speaker.is_playing(music));
    }
    EXPECT_NEAR(level(heard(), 0, 200, 0.1, 0.25), 0.354, 0.02);
}

TEST(Cameras, HearTheSourcesOfBothWorldsAndAWindowOffScreenOpensNoDevice) {
    ::setenv("SDL_AUDIODRIVER", "dummy", 1);
    App app({.threads = 1});
    World& world = app.world();
    app.add_plugin(RenderPlugin{*Window::open({.width = 32, .height = 32, .offscreen = true})});
    app.add_plugin(LocalObjectsPlugin{}).add_plugin(AudioPlugin{});
    app.frame(0.02);
    EXPECT_FALSE(world.singleton<Speaker>().audible());

    Speaker& speaker = world.singleton<Speaker>() = Speaker::offline();
    ASSERT_TRUE(speaker.add("low", sine(400, 0.1)));
    ASSERT_TRUE(speaker.add("high", sine(1000, 0.1)));
    world.set_singleton(Camera{.target = {0, 0, -5}, .distance = 5, .yaw = 0, .pitch = 0});
    world.singleton<Viewports>().others = {{.camera = Camera::flat(9, {900, 0}), .player = 0}};
    const Entity beside = world.spawn(SoundSource{"low"}, LocalToWorld::from({3, 0, 0}));
    world.singleton<LocalObjects>().spawn(SoundSource{"high"}, Position{{897, 0, 0}});
    app.frame(0.02);
    app.frame(0.02);
    const Sound mix = speaker.render(0.2);
    EXPECT_NEAR(level(mix, 1, 400, 0.1), 0.5, 0.01);
    EXPECT_NEAR(level(mix, 0, 1000, 0.1), 0.5, 0.01);
    EXPECT_LT(level(mix, 0, 400, 0.1) + level(mix, 1, 1000, 0.1), 0.01);

    world.singleton<SoundListeners>().entities = {beside};
    app.frame(0.02);
    EXPECT_NEAR(level(speaker.render(0.2), 0, 400, 0.1), 0.354, 0.01);
}

}  // namespace
