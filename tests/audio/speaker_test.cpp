#include <shoal/audio.hpp>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "audio/mixer.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;

std::vector<float> mixed(detail::Mixer& mixer, std::size_t frames) {
    std::vector<float> out(2 * frames, 9);
    mixer.mix(out);
    return out;
}

TEST(Mixer, AddsUpPansAndResamples) {
    const Sound ramp{{0.25F, 0.5F, 0.75F}};
    detail::Mixer mixer;
    mixer.start(ramp, {.pan = -1});
    mixer.start(ramp, {.volume = 0.5F, .pan = -1, .speed = 2});
    mixer.start(ramp, {.pan = 1, .speed = 0.5F});
    EXPECT_EQ(mixed(mixer, 2), (std::vector{0.375F, 0.25F, 0.875F, 0.375F}));
    EXPECT_EQ(mixer.playing(), 2U);
    EXPECT_EQ(mixed(mixer, 5), (std::vector{0.75F, 0.5F, 0.0F, 0.625F, 0.0F, 0.75F, 0.0F, 0.375F, 0.0F, 0.0F}));
    EXPECT_EQ(mixer.playing(), 0U);
}

TEST(Mixer, KeepsWithinItsLimits) {
    const Sound loud{{3e38F, -3e38F}};
    const Sound empty;
    detail::Mixer mixer;
    for (int i = 0; i < 40; ++i) mixer.start(loud, {.volume = INFINITY, .pan = NAN, .speed = NAN});
    mixer.start(empty, {.speed = -1});
    EXPECT_EQ(mixer.playing(), Speaker::max_playing);
    EXPECT_EQ(mixed(mixer, 2), (std::vector<float>{1, 1, -1, -1}));
}

TEST(Speaker, IsSilentWithNoDeviceAndNamesWhatIsWrong) {
    ::setenv("SDL_AUDIODRIVER", "none such", 1);
    Speaker speaker = Speaker::open();
    EXPECT_FALSE(speaker.audible());
    ASSERT_TRUE(speaker.add("click", {{1}}));
    speaker.play("click");
    EXPECT_EQ(speaker.playing(), 0U);
    EXPECT_CHECK(speaker.play("clack"), "no sound 'clack'");
    EXPECT_ERROR(speaker.add("hiss", {{0, NAN}}), "'hiss'", "sample 1");
}

TEST(Speaker, ReachesTheDevice) {
    const support::TempFolder folder;
    const std::string path = folder.path("heard.raw");
    ::setenv("SDL_AUDIODRIVER", "disk", 1);
    ::setenv("SDL_DISKAUDIOFILE", path.c_str(), 1);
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
    std::ifstream file(path, std::ios::binary);
    std::array<float, 2> frame{};
    std::array<float, 2> sums{};
    while (file.read(reinterpret_cast<char*>(frame.data()), sizeof frame))
        sums = {sums[0] + frame[0], sums[1] + frame[1]};
    EXPECT_EQ(sums, (std::array<float, 2>{0, 1500}));
}

}  // namespace
