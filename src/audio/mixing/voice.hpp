#pragma once

#include <shoal/math/vector.hpp>

#include <array>

#include "audio/mixing/ramp.hpp"
#include "audio/mixing/stream.hpp"

namespace shoal::detail {

/// One playing of a sound. Its ramps may be aimed from another thread; all else belongs to the audio thread once the
/// mixer has it.
class Voice {
public:
    /// Gains change in a straight line over a block of this many frames.
    static constexpr std::size_t block_frames = 64;

    struct Start {
        std::shared_ptr<const SoundAsset> asset;
        /// Null unless the asset is streamed. It then does the skipping and the looping.
        std::shared_ptr<Stream> stream = {};
        std::uint64_t first_frame = 0;
        bool loops = false;
        float volume = 1;
        float speed = 1;
        float fade_in = 0;
        /// The gains of the left and the right channel, by pan, distance and buses.
        vec2 gains{1};
        bool is_paused = false;
    };

    explicit Voice(Start start);

    /// Adds up to a block of interleaved stereo frames to `out`, and returns whether there is more to come.
    bool mix(std::span<float> out);

    Ramp volume;
    Ramp speed;
    Ramp left;
    Ramp right;
    /// From 0 to 1, along an equal-power curve. Aiming it at 0 ends the voice.
    Ramp fade;
    /// At 0 the voice is paused.
    Ramp running;

private:
    vec2 gains() const;
    /// Moves the taps on by one frame of the sound, which is silent from `end` on.
    void fetch(std::uint64_t end);

    std::shared_ptr<const SoundAsset> asset_;
    std::shared_ptr<Stream> stream_;
    /// All of a decoded sound, or a stream's ring, and the index in it of the next sample to be fetched.
    std::span<const float> samples_;
    std::size_t cursor_;
    /// How many frames have been fetched, and how many there are if that is known from the start.
    std::uint64_t fetched_ = 0;
    std::uint64_t length_;
    /// The frames that are interpolated. The read position lies `phase_` after the second.
    std::array<vec2, 4> taps_{};
    double phase_ = 3;
};

}  // namespace shoal::detail
