#pragma once

#include <shoal/audio/speaker.hpp>

#include <span>

namespace shoal::detail {

/// Mixes the sounds that are playing (the voices) to stereo. A Sound must stay alive until its voices have ended or
/// been stopped.
class Mixer {
public:
    Mixer() { voices_.reserve(Speaker::max_playing); }

    /// Starts a voice. If `Speaker::max_playing` are playing, the oldest ends.
    void start(const Sound& sound, const PlayOptions& options);
    /// Ends all voices of a sound.
    void stop(const Sound& sound);
    std::size_t playing() const { return voices_.size(); }

    /// Writes the next samples, interleaved left and right. It does not allocate, so the audio callback may call it.
    void mix(std::span<float> out);

private:
    struct Voice {
        const Sound* sound;
        /// The read position in the sound, in samples.
        double position;
        /// How far `position` advances for each frame of output: the playback rate.
        double step;
        float left_gain;
        float right_gain;
    };

    std::vector<Voice> voices_;
};

}  // namespace shoal::detail
