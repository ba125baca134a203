#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace shoal {

/// An audio clip: PCM samples from -1 to 1.
struct Sound {
    /// The sample rate of the mix, in hertz.
    static constexpr int rate = 48'000;
    static constexpr int min_rate = 1000;
    static constexpr int max_rate = 384'000;
    /// The most samples that are decoded at once: 11 minutes of stereo at 48 kHz. A stream has no such limit.
    static constexpr std::size_t max_samples = std::size_t{1} << 26;
    static constexpr std::size_t max_file_bytes = std::size_t{256} << 20;

    /// In stereo they are interleaved, left first.
    std::vector<float> samples = {};
    /// 1 or 2.
    int channels = 1;
    int sample_rate = rate;

    /// The number of samples in each channel.
    std::size_t frames() const { return samples.size() / static_cast<std::size_t>(channels); }
    double seconds() const { return static_cast<double>(frames()) / sample_rate; }
};

/// Decodes all of a WAV, Ogg Vorbis, FLAC or MP3 file. `path` is UTF-8.
Result<Sound> load_sound(std::string_view path);
/// The same for the bytes of such a file.
Result<Sound> parse_sound(std::string_view bytes);
/// Writes a WAV file of 32-bit floats, whole or not at all.
Status save_sound(const Sound& sound, std::string_view path);

}  // namespace shoal
