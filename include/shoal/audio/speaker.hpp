#pragma once

#include <shoal/core/result.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace shoal {

/// A mono audio clip: PCM samples from -1 to 1.
struct Sound {
    /// The sample rate, in hertz.
    static constexpr int rate = 48'000;

    std::vector<float> samples;
};

/// How `Speaker::play` plays. Each number is brought into its range.
struct PlayOptions {
    /// The gain, from 0 to 16.
    float volume = 1;
    /// The stereo position, from -1 on the left to 1 on the right.
    float pan = 0;
    /// The playback rate (pitch), from 1/16 to 16. At 2 a sound is an octave higher, and half as long.
    float speed = 1;
};

/// Audio output: mixes sounds to the default device. It may be a singleton, for presentation systems. Use it from one
/// thread at a time.
class Speaker {
public:
    static constexpr bool shoal_transient = true;
    /// The most voices that play at once. Playing one more ends the oldest.
    static constexpr std::size_t max_playing = 32;

    /// Makes a speaker with no device, which takes every call and is silent.
    Speaker();
    /// Opens the default audio device. Where there is none, the speaker is silent.
    static Speaker open();

    Speaker(Speaker&& other) noexcept;
    Speaker& operator=(Speaker&& other) noexcept;
    ~Speaker();

    /// Whether the speaker has a device.
    bool audible() const;

    /// Keeps a sound under a name, and stops and replaces any that had it. A sample that is no finite number is an
    /// error.
    Status add(std::string_view name, Sound sound);
    /// Starts to play a sound. A name that was never added fails a check.
    void play(std::string_view name, const PlayOptions& options = {});
    /// How many sounds have not yet ended.
    std::size_t playing() const;

private:
    struct Device;

    std::unique_ptr<Device> device_;
};

}  // namespace shoal
