#pragma once

#include <chrono>
#include <cstdint>

namespace shoal::detail {

class Mixer;

/// The system's default audio device, whenever there is one. While it is open, its thread runs the mixer.
class AudioDevice {
public:
    explicit AudioDevice(Mixer& mixer) : mixer_(mixer) {}
    AudioDevice(const AudioDevice&) = delete;
    AudioDevice& operator=(const AudioDevice&) = delete;
    ~AudioDevice();

    bool is_open() const { return id_ != 0; }
    /// Closes a device that has gone. With none open, it looks for one, but only once a second.
    void poll();

private:
    Mixer& mixer_;
    bool has_subsystem_ = false;
    std::uint32_t id_ = 0;
    std::chrono::steady_clock::time_point next_try_;
};

}  // namespace shoal::detail
