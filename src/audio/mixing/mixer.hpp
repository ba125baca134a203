#pragma once

#include <optional>

#include "audio/mixing/voice.hpp"

namespace shoal::detail {

/// Mixes voices to stereo. One thread hands voices in and takes them back, and the audio thread calls `mix`. They meet
/// only in atomics, and voices are made and freed by the first, so `mix` neither waits nor allocates.
class Mixer {
public:
    /// Room for all that play, and for those that they have replaced and that are still fading out.
    static constexpr std::size_t slot_count = 128;

    /// Hands a voice to the audio thread, and returns its slot, unless all are taken.
    std::optional<std::size_t> start(std::unique_ptr<Voice> voice);
    Voice& voice(std::size_t slot) const { return *slots_[slot].voice; }
    bool is_over(std::size_t slot) const { return slots_[slot].state.load(std::memory_order_acquire) == State::over; }
    /// Ends a voice if the audio thread has not yet begun it.
    void revoke(std::size_t slot);
    /// Frees a slot whose voice is over, or any slot while there is no audio thread.
    void release(std::size_t slot);

    /// Writes the next frames, interleaved left and right.
    void mix(std::span<float> out);

private:
    enum class State : std::uint8_t { free, queued, playing, over };

    struct Slot {
        std::atomic<State> state = State::free;
        std::unique_ptr<Voice> voice;
    };

    void limit(std::span<float> out);

    std::array<Slot, slot_count> slots_;
    float limiter_gain_ = 1;
};

}  // namespace shoal::detail
