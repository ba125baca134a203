#include "audio/listening.hpp"
#include "audio/mixing/mixer.hpp"
#include "support/allocations.hpp"

namespace {

using namespace listening;

class Mixing : public testing::Test {
protected:
    Mixing() {
        speaker.add("low", sine(400, 0.1)).require();
        speaker.add("high", sine(1000, 0.1)).require();
        speaker.add("flat", {std::vector(480, 0.25F)}).require();
    }

    /// The next seconds of the mix, by way of a file.
    Sound record(double seconds) {
        save_sound(speaker.render(seconds), folder.path("mix.wav")).require();
        return *load_sound(folder.path("mix.wav"));
    }

    /// The last frame of the next seconds.
    vec2 after(double seconds) {
        const Sound mix = speaker.render(seconds);
        return {mix.samples.end()[-2], mix.samples.back()};
    }

    support::TempFolder folder;
    Speaker speaker = Speaker::offline();
};

TEST_F(Mixing, AddsUpSampleForSample) {
    ASSERT_TRUE(speaker.add("ramp", {{0.25F, 0.5F, 0.75F}}));
    speaker.play("ramp", {.pan = -1});
    speaker.play("ramp", {.volume = 0.5F, .pan = 1, .speed = 2});
    EXPECT_EQ(record(2.0 / Sound::rate).samples, (std::vector{0.25F, 0.125F, 0.5F, 0.375F}));
    EXPECT_EQ(speaker.playing(), 1U);
    EXPECT_EQ(record(2.0 / Sound::rate).samples, (std::vector<float>{0.75F, 0, 0, 0}));
    EXPECT_EQ(speaker.playing(), 0U);
}

TEST_F(Mixing, ALoopHasItsPitchAndNoSeamAtAnyRateAndSpeed) {
    for (const int rate : {8000, 22'050, 44'100, 48'000, 192'000}) {
        for (const float speed : {0.5F, 1.0F, 1.5F}) {
            speaker = Speaker::offline();
            ASSERT_TRUE(speaker.add("tone", sine(400, 0.02, rate)));
            speaker.play("tone", {.pan = -1, .speed = speed, .loop = true});
            EXPECT_LT(error_from_sine(record(0.2), 0, 400 * speed, 0.5, 12), 5e-4) << rate << " " << speed;
        }
    }
}

TEST_F(Mixing, PansMonoAtConstantPowerAndBalancesStereo) {
    const VoiceHandle voice = speaker.play("low", {.loop = true});
    for (const float pan : {-1.0F, -0.5F, 0.0F, 0.8F}) {
        speaker.set_pan(voice, pan);
        EXPECT_LT(largest_step(record(0.01)), 0.03F);
        const Sound mix = record(0.1);
        EXPECT_NEAR(level(mix, 0, 400), 0.5 * std::sqrt((1 - pan) / 2), 1e-4);
        EXPECT_NEAR(level(mix, 1, 400), 0.5 * std::sqrt((1 + pan) / 2), 1e-4);
    }
    speaker = Speaker::offline();
    ASSERT_TRUE(speaker.add("wide", {{0.5F, 0.25F}, 2}));
    speaker.play("wide", {.pan = 0.75F, .loop = true});
    EXPECT_EQ(after(0.01), vec2(0.25F, 0.25F));
}

TEST_F(Mixing, FadesAndGlidesTakeTheirTime) {
    const VoiceHandle voice = speaker.play("flat", {.pan = -1, .loop = true, .fade_in = 1});
    const Sound rise = record(1);
    for (const double t : {0.0, 0.25, 0.5, 0.9})
        EXPECT_NEAR(rise.samples[2 * std::lround(t * Sound::rate)], 0.25 * std::sin(t * std::numbers::pi / 2), 1e-4);
    speaker.set_volume(voice, 3, 1);
    EXPECT_NEAR(after(0.5).x, 0.5F, 1e-4);
    EXPECT_NEAR(after(0.6).x, 0.75F, 1e-6);
    speaker.stop(voice, 0.6F);
    EXPECT_NEAR(after(0.4).x, 0.375F, 1e-3);
    EXPECT_TRUE(speaker.is_playing(voice));
    EXPECT_EQ(after(0.21).x, 0);
    EXPECT_FALSE(speaker.is_playing(voice));

    const VoiceHandle next = speaker.play("low", {.pan = -1, .loop = true});
    speaker.stop(voice);
    speaker.set_speed(next, 2, 0.1F);
    EXPECT_NEAR(level(record(0.2), 0, 800, 0.1), 0.5, 0.01);
}

TEST_F(Mixing, AStopDoesNotClick) {
    const VoiceHandle voice = speaker.play("flat", {.pan = -1, .loop = true});
    after(0.1);
    speaker.stop(voice);
    EXPECT_EQ(speaker.playing(), 0U);
    const Sound mix = record(0.01);
    EXPECT_EQ(mix.samples.front(), 0.25F);
    EXPECT_EQ(mix.samples.end()[-2], 0);
    EXPECT_LT(largest_step(mix), 0.003F);
}

TEST_F(Mixing, MusicCrossFadesAtConstantPower) {
    const VoiceHandle first = speaker.play_music("low", 0);
    after(0.1);
    EXPECT_EQ(speaker.play_music("low"), first);
    speaker.play_music("high", 1);
    const Sound mix = record(1.2);
    for (const double t : {0.0, 0.3, 0.5, 0.8, 1.1})
        EXPECT_NEAR(std::hypot(level(mix, 0, 400, t, t + 0.02), level(mix, 0, 1000, t, t + 0.02)), 0.3536, 0.003);
    EXPECT_NEAR(level(mix, 0, 400, 0.49, 0.51), 0.25, 0.003);
    EXPECT_LT(level(mix, 0, 400, 1.1), 1e-4);
    EXPECT_EQ(speaker.playing(), 1U);
}

TEST_F(Mixing, BusesScaleAndHoldTheirVoices) {
    speaker.set_bus_volume("master", 0.5F);
    speaker.play("low", {.pan = -1});
    speaker.play("high", {.pan = -1, .loop = true, .bus = "voices"});
    speaker.set_bus_volume("voices", 0.2F);
    speaker.set_bus_paused("effects", true);
    const Sound held = record(1.1);
    EXPECT_NEAR(level(held, 0, 1000, 0.1), 0.05, 1e-4);
    EXPECT_LT(level(held, 0, 400, 0.1), 1e-4);
    speaker.set_bus_paused("effects", false);
    EXPECT_NEAR(level(record(0.06), 0, 400, 0.01), 0.25, 1e-3);
    EXPECT_EQ(speaker.bus_volume("voices"), 0.2F);
}

TEST_F(Mixing, TheNearestListenerHearsDistanceAndDirection) {
    const std::array<ListenerPose, 2> listeners{{{{10, 0, 0}, {0, 0, 1}}, {{500, 0, 0}, {1, 0, 0}}}};
    speaker.set_listeners(listeners);
    const VoiceHandle voice = speaker.play("flat", {.loop = true, .position = vec3(10, 0, 3), .max_distance = 1e4F});
    EXPECT_EQ(after(0.1), vec2(0, 0.25F));
    speaker.set_position(voice, {10, 0, -12});
    EXPECT_LT(glm::distance(after(0.1), vec2(0.0625F, 0)), 1e-6F);
    speaker.set_position(voice, {500, 6, 0});
    EXPECT_LT(glm::distance(after(0.1), vec2(0.125F * std::sqrt(0.5F))), 1e-6F);
    speaker.set_position(voice, vec3(NAN));
    EXPECT_EQ(after(0.1), vec2(0));
    EXPECT_EQ(speaker.play("flat", {.position = vec3(250, 0, 0)}), VoiceHandle::none);
}

TEST_F(Mixing, TheLeastVoiceGivesWayAndNothingClips) {
    ASSERT_TRUE(speaker.add("loud", {{3e38F, -3e38F, 3e38F}}));
    const VoiceHandle hum = speaker.play("low", {.loop = true});
    const VoiceHandle alarm = speaker.play("high", {.priority = 1});
    std::vector<VoiceHandle> blips;
    for (int i = 0; i < 1000; ++i)
        blips.push_back(speaker.play("flat", {.volume = INFINITY, .pan = NAN, .speed = NAN}));
    EXPECT_EQ(speaker.playing(), Speaker::max_playing);
    EXPECT_TRUE(speaker.is_playing(hum) && speaker.is_playing(alarm) && speaker.is_playing(blips[970]));
    EXPECT_FALSE(speaker.is_playing(blips[969]));
    EXPECT_EQ(speaker.play("flat", {.priority = -1}), VoiceHandle::none);
    speaker.play("loud", {.volume = 16, .speed = 0.3F});
    for (const float sample : speaker.render(0.5).samples) ASSERT_LE(std::abs(sample), 1);
    EXPECT_NEAR(level(record(0.1), 0, 400), 0.3536, 1e-3) << "the limiter lets go";
}

TEST_F(Mixing, NamesWhatIsWrong) {
    EXPECT_CHECK(speaker.play("clack"), "no sound 'clack'");
    EXPECT_ERROR(speaker.add("hiss", {{0, NAN}}), "'hiss'", "sample 1");
    EXPECT_ERROR(speaker.add("hiss", {{0}, 2}), "odd number");
    EXPECT_ERROR(speaker.add("hiss", {{0}, 1, 0}), "sample rate");
    EXPECT_CHECK(Speaker().render(1), "offline");
    ASSERT_TRUE(speaker.add("empty", {}));
    EXPECT_EQ(speaker.play("empty", {.loop = true}), VoiceHandle::none);
    EXPECT_EQ(speaker.play("low", {.start = 9}), VoiceHandle::none);
}

TEST(Mixer, NeitherAllocatesNorFrees) {
    using namespace detail;
    const auto clip = std::make_shared<const SoundAsset>(*SoundAsset::of(sine(400, 0.01)));
    const auto file = std::make_shared<const SoundAsset>(*SoundAsset::load(sample_path("long.ogg"), 0));
    const auto stream = std::make_shared<Stream>("long", file, 0, true);
    stream->fill();
    Mixer mixer;
    mixer.start(std::make_unique<Voice>(Voice::Start{clip}));
    mixer.start(std::make_unique<Voice>(Voice::Start{.asset = file, .stream = stream, .loops = true, .speed = 16}));
    std::vector<float> out(2 * std::size_t{Sound::rate});
    const std::size_t before = support::allocation_count();
    mixer.mix(out);
    EXPECT_EQ(support::allocation_count(), before);
    EXPECT_TRUE(mixer.is_over(0));
    EXPECT_EQ(clip.use_count(), 2);
    EXPECT_FALSE(mixer.is_over(1)) << "a stream that runs dry waits";
    EXPECT_NE(out[1001], 0);
    EXPECT_EQ(out.back(), 0);
}

}  // namespace
