#pragma once

#include <shoal/audio.hpp>

#include <cmath>
#include <complex>
#include <numbers>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace listening {

using namespace shoal;

inline Sound sine(double hertz, double seconds, int rate = Sound::rate, float amplitude = 0.5F) {
    Sound sound{std::vector<float>(std::lround(seconds * rate)), 1, rate};
    for (std::size_t i = 0; i < sound.samples.size(); ++i)
        sound.samples[i] = amplitude * static_cast<float>(std::sin(2 * std::numbers::pi * hertz * double(i) / rate));
    return sound;
}

/// The amplitude of one frequency in one channel, between two times.
inline double level(const Sound& sound, int channel, double hertz, double from = 0, double to = INFINITY) {
    const auto first = std::lround(from * sound.sample_rate);
    const auto end = std::lround(std::min(to, sound.seconds()) * sound.sample_rate);
    std::complex<double> sum;
    for (long i = first; i < end; ++i) {
        sum += std::polar(1.0, 2 * std::numbers::pi * hertz * double(i) / sound.sample_rate) *
               double{sound.samples[i * sound.channels + channel]};
    }
    return 2 * std::abs(sum) / double(end - first);
}

/// The furthest that a channel strays from a sine that starts at 0.
inline double error_from_sine(const Sound& sound, int channel, double hertz, double amplitude, std::size_t first = 0) {
    double worst = 0;
    for (std::size_t i = first; i < sound.frames(); ++i) {
        const double right = amplitude * std::sin(2 * std::numbers::pi * hertz * double(i) / sound.sample_rate);
        worst = std::max(worst, std::abs(sound.samples[i * sound.channels + channel] - right));
    }
    return worst;
}

/// The largest step between two samples of the left channel, which a click makes large.
inline float largest_step(const Sound& mix) {
    float largest = 0;
    for (std::size_t i = 2; i < mix.samples.size(); i += 2)
        largest = std::max(largest, std::abs(mix.samples[i] - mix.samples[i - 2]));
    return largest;
}

inline std::string sample_path(const std::string& name) { return SAMPLES + name; }

inline std::string bytes_of(const std::string& name) {
    std::ostringstream bytes;
    bytes << std::ifstream(sample_path(name), std::ios::binary).rdbuf();
    return bytes.str();
}

}  // namespace listening
