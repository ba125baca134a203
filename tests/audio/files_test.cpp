#include <shoal/core/warning.hpp>

#include "audio/listening.hpp"
#include "audio/loaders.hpp"

namespace {

using namespace listening;

// Each "fifth" is a quarter of a second of 440 Hz on the left and 660 Hz on the right, and each "long" 16 seconds of
// 200 Hz, all of amplitude 0.5. SoX 14.4 and LAME 3.100 have made them.
constexpr const char* fifths[] = {"fifth.wav", "fifth.flac", "fifth.ogg", "fifth.mp3"};
constexpr const char* longs[] = {"long.flac", "long.ogg", "long.mp3"};

TEST(SoundFiles, EachFormatHasItsExactLengthAndPhase) {
    for (const char* name : fifths) {
        const Result<Sound> sound = load_sound(sample_path(name));
        ASSERT_TRUE(sound) << sound.error().message;
        EXPECT_EQ(sound->channels, 2) << name;
        EXPECT_EQ(sound->seconds(), 0.25) << name;
        EXPECT_LT(error_from_sine(*sound, 0, 440, 0.5), 0.05) << name;
        EXPECT_LT(error_from_sine(*sound, 1, 660, 0.5), 0.05) << name;
    }
}

TEST(SoundFiles, TagsAreSkipped) {
    const std::string ape = "APETAGEX" + std::string(24, '\0');
    std::string mp3 = bytes_of("fifth.mp3");
    mp3.insert(mp3.size() - 128, ape + "gain" + ape);
    const std::string cover = std::string("ID3\4\0\0\0\2\0\0", 10) + std::string(2 << 14, '\xFF');
    for (const std::string& bytes : {mp3, cover + mp3, cover + bytes_of("fifth.flac")})
        EXPECT_EQ(parse_sound(bytes)->seconds(), 0.25);
}

TEST(SoundFiles, KeepTheirPitchAndChannelsInTheMix) {
    for (const char* name : fifths) {
        Speaker speaker = Speaker::offline();
        ASSERT_TRUE(speaker.load("it", sample_path(name)));
        speaker.play("it", {.loop = true});
        const Sound mix = speaker.render(1);
        EXPECT_NEAR(level(mix, 0, 440), 0.5, 0.03) << name;
        EXPECT_NEAR(level(mix, 1, 660), 0.5, 0.03) << name;
        EXPECT_LT(level(mix, 0, 660) + level(mix, 1, 440), 0.01) << name;
    }
}

TEST(SoundFiles, AStreamIsTheDecodedSoundAlsoAcrossItsLoop) {
    for (const char* name : longs) {
        Speaker streamed = Speaker::offline();
        Speaker decoded = Speaker::offline();
        ASSERT_TRUE(streamed.load("it", sample_path(name)));
        ASSERT_TRUE(decoded.add("it", *load_sound(sample_path(name))));
        EXPECT_EQ(streamed.seconds_of("it"), 16) << name;
        for (Speaker* speaker : {&streamed, &decoded}) speaker->play("it", {.pan = -1, .loop = true, .start = 15});
        const Sound mix = streamed.render(2);
        EXPECT_TRUE(mix.samples == decoded.render(2).samples) << name;
        EXPECT_LT(error_from_sine(mix, 0, 200, 0.5, 12), 0.08) << name;

        // This goes round the ring, and ends.
        for (Speaker* speaker : {&streamed, &decoded}) speaker->play("it", {.pan = 1, .speed = 16});
        EXPECT_TRUE(streamed.render(1.01).samples == decoded.render(1.01).samples) << name;
        EXPECT_EQ(streamed.playing(), 1U) << name;
    }
}

TEST(SoundFiles, OneThatIsCutShortIsRefusedAtOnce) {
    for (const auto names : {std::span<const char* const>(fifths), std::span<const char* const>(longs)}) {
        for (const char* name : names) {
            const std::string bytes = bytes_of(name);
            const support::TempFolder folder;
            folder.write(name, bytes.substr(0, bytes.size() * 3 / 4));
            EXPECT_ERROR(Speaker().load("it", folder.path(name)), name, "cut short");
        }
    }
}

TEST(SoundFiles, WrongAndHugeOnesAreNamed) {
    const support::TempFolder folder;
    folder.write("a.wav", "<html>");
    EXPECT_ERROR(load_sound(folder.path("a.wav")), "a.wav", "no WAV, Ogg Vorbis, FLAC or MP3");
    EXPECT_ERROR(load_sound(folder.path("b.wav")), "b.wav");
    folder.write("huge.wav", bytes_of("fifth.wav"));
    std::filesystem::resize_file(folder.path("huge.wav"), std::uint64_t{8} << 30);
    EXPECT_ERROR(load_sound(folder.path("huge.wav")), "huge.wav");
    EXPECT_ERROR(parse_sound(""), "no WAV");
    EXPECT_ERROR(parse_sound("OggS" + std::string(24, '\0') + "OpusHead"), "Opus");

    ASSERT_TRUE(save_sound({std::vector(12, 0.0F)}, folder.path("plain.wav")));
    std::string wav = folder.read("plain.wav");
    wav.replace(wav.size() - 4, 4, "\xFF\xFF\xFF\xFF");
    EXPECT_ERROR(parse_sound(wav), "no finite number");
    wav[22] = 6;
    wav[32] = 24;
    EXPECT_ERROR(parse_sound(wav), "6 channels");
    EXPECT_ERROR(save_sound({{0}, 0}, folder.path("plain.wav")), "plain.wav", "0 channels");
}

TEST(SoundFiles, DamageInTheMiddleIsAnErrorOrEndsItsStream) {
    static std::string warning;
    const WarningHandler before = set_warning_handler([](std::string_view message) { warning = message; });
    for (const char* name : {"long.ogg", "long.flac"}) {
        std::string bytes = bytes_of(name);
        bytes.replace(bytes.size() * 6 / 10, 50, 50, 'x');
        EXPECT_ERROR(parse_sound(bytes), "damaged");
        Speaker speaker = Speaker::offline();
        ASSERT_TRUE(speaker.add_encoded(name, bytes));
        speaker.play(name, {.speed = 16, .loop = true});
        speaker.render(1.1);
        EXPECT_EQ(speaker.playing(), 0U);
        EXPECT_TRUE(support::mentions(warning, {name, "damaged"}));
    }
    set_warning_handler(before);
}

TEST(SoundFiles, SurviveAnyChangeOfTheirBytes) {
    const WarningHandler before = set_warning_handler([](std::string_view) {});
    Random random(1);
    int taken = 0;
    for (int round = 0; round < 400; ++round) {
        std::string bytes = bytes_of(fifths[round % 4]);
        const float reach = round % 8 < 4 ? 200 : static_cast<float>(bytes.size() - 1);
        for (int i = 0; i < 2; ++i)
            bytes[static_cast<std::size_t>(random.uniform(0, reach))] = static_cast<char>(random.uniform(-128, 127));
        taken += loaders::sound(bytes) ? 1 : 0;
    }
    EXPECT_GT(taken, 40);
    EXPECT_LT(taken, 360);
    set_warning_handler(before);
}

}  // namespace
