#pragma once

#include <shoal/audio/speaker.hpp>

#include <span>

namespace shoal::detail {

/// The sounds that are playing. Each must outlive its part in that.
class Mixer {
public:
    Mixer() { voices_.reserve(Speaker::max_playing); }

    void start(const Sound& sound, const PlayOptions& options);
    void stop(const Sound& sound);
    std::size_t playing() const { return voices_.size(); }

    /// Writes the next samples, left and right in turn. It does not allocate.
    void mix(std::span<float> out);

private:
    struct Voice {
        const Sound* sound;
        /// In samples.
        double place;
        double step;
        float left;
        float right;
    };

    std::vector<Voice> voices_;
};

}  // namespace shoal::detail
