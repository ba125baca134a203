#include "audio/mixing/mixer.hpp"

namespace shoal::detail {

std::optional<std::size_t> Mixer::start(std::unique_ptr<Voice> voice) {
    const std::span<Slot> slots(slots_);
    const auto slot = std::ranges::find(slots, nullptr, [](const Slot& each) { return each.voice.get(); });
    if (slot == slots.end()) return {};
    slot->voice = std::move(voice);
    slot->state.store(State::queued, std::memory_order_release);
    return slot - slots.begin();
}

void Mixer::revoke(std::size_t slot) {
    State queued = State::queued;
    slots_[slot].state.compare_exchange_strong(queued, State::over);
}

void Mixer::release(std::size_t slot) {
    slots_[slot].state.store(State::free, std::memory_order_relaxed);
    slots_[slot].voice.reset();
}

void Mixer::mix(std::span<float> out) {
    std::ranges::fill(out, 0.0F);
    for (Slot& slot : slots_) {
        State state = State::queued;
        if (!slot.state.compare_exchange_strong(state, State::playing) && state != State::playing) continue;
        bool has_more = true;
        for (std::size_t first = 0; first < out.size() && has_more; first += 2 * Voice::block_frames)
            has_more = slot.voice->mix(out.subspan(first, std::min(2 * Voice::block_frames, out.size() - first)));
        if (!has_more) slot.state.store(State::over, std::memory_order_release);
    }
    limit(out);
}

/// A peak limiter: it turns the mix down at once where that would clip, and comes back over a fifth of a second.
void Mixer::limit(std::span<float> out) {
    constexpr float release = 5.0F / Sound::rate;
    for (std::size_t i = 0; i < out.size(); i += 2) {
        const std::span<float> frame = out.subspan(i, 2);
        for (float& sample : frame) sample = std::isnan(sample) ? 0 : std::clamp(sample, -1e6F, 1e6F);
        const float peak = std::max({std::abs(frame[0]), std::abs(frame[1]), 1.0F});
        limiter_gain_ = std::min(limiter_gain_ + release, 1 / peak);
        for (float& sample : frame) sample *= limiter_gain_;
    }
}

}  // namespace shoal::detail
