#include "music.hpp"

#include <array>
#include <cmath>

namespace horde {
namespace {

using namespace shoal;

constexpr float beat_seconds = 0.5F;
constexpr int bars = 8;

struct Chord {
    int root;
    int third;
};
constexpr std::array<Chord, bars> chords{{{45, 3}, {45, 3}, {41, 4}, {43, 4}, {45, 3}, {38, 3}, {41, 4}, {40, 4}}};

float hertz_of(int key) { return 440 * std::exp2(static_cast<float>(key - 69) / 12); }

Sound pluck(int key, float seconds, float brightness) {
    SineOscillator string;
    return synthesize(seconds, [&, hertz = hertz_of(key)](float t) {
        const float ring = std::exp(-4 * t / seconds);
        return string.next(hertz, brightness * ring * ring) * ring;
    });
}

Sound drum(float hertz, float rattle) {
    SineOscillator skin;
    LowPassNoise snares;
    return synthesize(0.35F, [&](float t) {
        return skin.next(hertz * (1 + 2 * std::exp(-45 * t))) * std::exp(-13 * t) +
               rattle * snares.next(5000) * std::exp(-22 * t);
    });
}

/// A stereo loop. A note that rings past its end goes on at its start, so it has no seam.
class Track {
public:
    void add(const Sound& note, float beat, float volume, float pan = 0) {
        std::size_t frame = static_cast<std::size_t>(beat * beat_seconds * Sound::rate) % frames;
        for (const float sample : note.samples) {
            sound.samples[2 * frame] += sample * volume * (1 - pan);
            sound.samples[2 * frame + 1] += sample * volume * (1 + pan);
            frame = frame + 1 == frames ? 0 : frame + 1;
        }
    }

    static constexpr auto frames = static_cast<std::size_t>(4 * bars * beat_seconds * Sound::rate);
    Sound sound{std::vector<float>(2 * frames), 2};
};

}  // namespace

Sound horn(int key, float seconds) {
    SineOscillator lips;
    return synthesize(seconds, [&, hertz = hertz_of(key)](float t) {
        const float breath = std::min({t / 0.07F, (seconds - t) / 0.15F, 1.0F});
        return lips.next(hertz * (1 + 0.004F * std::sin(33 * t)), 1.7F * breath) * breath;
    });
}

Sound compose_respite() {
    Track track;
    for (float beat = 0; const auto [root, third] : chords) {
        track.add(pluck(root, 3, 0.8F), beat, 0.1F);
        for (const int step : {12, 19, 24 + third, 24}) {
            const Sound note = pluck(root + step, 1.5F, 1.2F);
            track.add(note, beat, 0.05F, -0.4F);
            track.add(note, beat + 1.5F, 0.018F, 0.7F);  // An echo from the walls.
            ++beat;
        }
    }
    return track.sound;
}

Sound compose_assault() {
    Track track;
    const Sound kick = drum(52, 0);
    const Sound tom = drum(98, 0.1F);
    const Sound snare = drum(185, 1.1F);
    for (float bar = 0; const auto [root, third] : chords) {
        for (const float beat : {0.0F, 1.5F, 2.0F}) track.add(kick, bar + beat, 0.2F);
        for (const float beat : {1.0F, 3.0F}) track.add(snare, bar + beat, 0.07F, 0.2F);
        for (const float beat : {2.75F, 3.5F, 3.75F}) track.add(tom, bar + beat, 0.09F, -0.4F);
        const Sound bass = pluck(root, 0.25F, 2.4F);
        for (int eighth = 0; eighth < 8; ++eighth)
            track.add(bass, bar + static_cast<float>(eighth) / 2, eighth % 3 == 0 ? 0.11F : 0.07F);
        track.add(horn(root + 12 + third, 2), bar, 0.02F, -0.5F);
        bar += 4;
    }
    // The tune, as keys with their lengths in beats.
    constexpr std::pair<int, float> tune[] = {{57, 3}, {64, 1}, {62, 1.5F}, {60, 0.5F}, {59, 1}, {60, 1},    {57, 3},
                                              {60, 1}, {62, 2}, {59, 2},    {64, 3},    {69, 1}, {65, 1.5F}, {64, 0.5F},
                                              {62, 2}, {60, 2}, {57, 1},    {60, 1},    {59, 2}, {56, 2}};
    for (float beat = 0; const auto& [key, beats] : tune) {
        track.add(horn(key, beats * beat_seconds), beat, 0.05F, 0.25F);
        beat += beats;
    }
    return track.sound;
}

}  // namespace horde
