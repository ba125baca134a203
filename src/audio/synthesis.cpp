#include <shoal/audio/synthesis.hpp>

#include <shoal/core/check.hpp>
#include <shoal/math.hpp>

#include <algorithm>
#include <cmath>

namespace shoal {
namespace {

constexpr float sample_seconds = 1.0F / Sound::rate;

}  // namespace

Sound synthesize(float seconds, FunctionRef<float(float t)> wave) {
    SHOAL_REQUIRE(seconds >= 0 && seconds <= 600, "synthesize makes from 0 to 600 seconds, not ", seconds);
    Sound sound{std::vector<float>(static_cast<std::size_t>(seconds * Sound::rate))};
    for (std::size_t i = 0; i < sound.samples.size(); ++i) {
        const float t = static_cast<float>(i) * sample_seconds;
        sound.samples[i] = wave(t) * std::min({t / 0.004F, (seconds - t) / 0.03F, 1.0F});
    }
    return sound;
}

float SineOscillator::next(float hertz, float overtones) {
    phase_ = glm::fract(phase_ + hertz * sample_seconds);
    const float angle = 2 * math::pi * phase_;
    return std::sin(angle + overtones * std::sin(angle));
}

float LowPassNoise::next(float cutoff_hertz) {
    const float share = std::clamp(2 * math::pi * cutoff_hertz * sample_seconds, 1e-6F, 1.0F);
    first_ += share * (random_.uniform(-1, 1) - first_);
    second_ += share * (first_ - second_);
    return second_ / std::sqrt(share);
}

}  // namespace shoal
