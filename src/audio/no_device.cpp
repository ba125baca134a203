// For a build without SDL, which loads the same scenes and plays to nothing.

#include "audio/device.hpp"

namespace shoal::detail {

AudioDevice::~AudioDevice() = default;

void AudioDevice::poll() {}

}  // namespace shoal::detail
