#pragma once

#include <shoal/core/result.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace shoal {

/// One channel of samples from -1 to 1.
struct Sound {
    /// Samples a second.
    static constexpr int rate = 48'000;

    std::vector<float> samples;
};

/// How `Speaker::play` plays. Each number is brought into its range.
struct PlayOptions {
    /// From 0 to 16.
    float volume = 1;
    /// From -1 on the left to 1 on the right.
    float pan = 0;
    /// From 1/16 to 16. At 2 it is an octave higher, and half as long.
    float speed = 1;
};

/// Mixes sounds to the default device. It may be a singleton, for presentation systems. Use it from one thread at a
/// time.
class Speaker {
public:
    static constexpr bool shoal_transient = true;
    /// One more ends the oldest.
    static constexpr std::size_t max_playing = 32;

    /// One with no device. It takes every call, and is silent.
    Speaker();
    /// Where there is no device, the result is such a silent one.
    static Speaker open();

    Speaker(Speaker&& other) noexcept;
    Speaker& operator=(Speaker&& other) noexcept;
    ~Speaker();

    bool audible() const;

    /// Replaces and stops any sound of that name. A sample that is no finite number is an error.
    Status add(std::string_view name, Sound sound);
    /// A name that was never added fails a check.
    void play(std::string_view name, const PlayOptions& options = {});
    /// How many sounds have not yet ended.
    std::size_t playing() const;

private:
    struct Device;

    std::unique_ptr<Device> device_;
};

}  // namespace shoal
