#include "audio/mixer.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

float clamp_or(float value, float least, float most, float for_nan) {
    return std::isnan(value) ? for_nan : std::clamp(value, least, most);
}

}  // namespace

void Mixer::start(const Sound& sound, const PlayOptions& options) {
    if (voices_.size() == Speaker::max_playing) voices_.erase(voices_.begin());
    const float volume = clamp_or(options.volume, 0, 16, 0);
    const float right = (1 + clamp_or(options.pan, -1, 1, 0)) / 2;
    // Constant-power panning: the loudness is the same at any pan.
    voices_.push_back({&sound, 0, clamp_or(options.speed, 1.0F / 16, 16, 1), volume * std::sqrt(1 - right),
                       volume * std::sqrt(right)});
}

void Mixer::stop(const Sound& sound) {
    std::erase_if(voices_, [&](const Voice& voice) { return voice.sound == &sound; });
}

void Mixer::mix(std::span<float> out) {
    std::ranges::fill(out, 0.0F);
    const auto is_over = [](const Voice& voice) {
        return voice.position >= static_cast<double>(voice.sound->samples.size());
    };
    for (Voice& voice : voices_) {
        const std::vector<float>& samples = voice.sound->samples;
        for (std::size_t i = 0; i + 1 < out.size() && !is_over(voice); i += 2) {
            const auto whole = static_cast<std::size_t>(voice.position);
            const float next = whole + 1 < samples.size() ? samples[whole + 1] : 0;
            const float value =
                std::lerp(samples[whole], next, static_cast<float>(voice.position - static_cast<double>(whole)));
            out[i] += value * voice.left_gain;
            out[i + 1] += value * voice.right_gain;
            voice.position += voice.step;
        }
    }
    std::erase_if(voices_, is_over);
    for (float& sample : out) sample = clamp_or(sample, -1, 1, 0);
}

}  // namespace shoal::detail
