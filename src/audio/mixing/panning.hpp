#pragma once

#include <shoal/audio/speaker.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {

/// The gains of the left and the right channel. Mono is panned at constant power, so it is as loud at any pan. Stereo
/// has a balance: the far channel is turned down.
inline vec2 pan_gains(float pan, int channels) {
    const vec2 shares(1 - pan, 1 + pan);
    return glm::sqrt(channels == 1 ? shares / 2.0F : glm::min(shares, 1.0F));
}

/// The inverse distance law, eased to nothing at `max_distance`. It is 0 for what is no number.
inline float distance_gain(float distance, float min_distance, float max_distance) {
    if (!(distance < max_distance)) return 0;
    if (!(distance > min_distance)) return 1;
    const float share = (distance - min_distance) / (max_distance - min_distance);
    return min_distance / distance * (1 - share * share * share * share);
}

inline const ListenerPose& nearest_listener(std::span<const ListenerPose> listeners, vec3 position) {
    return *std::ranges::min_element(listeners, {},
                                     [&](const ListenerPose& each) { return glm::distance(each.position, position); });
}

}  // namespace shoal::detail
