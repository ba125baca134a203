#pragma once

#include <shoal/assets/model.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {

/// Brings a time into a clip: round again if it loops, or else to the nearer end. A NaN goes to the start.
inline float time_within(const Clip& clip, float time, bool loop) {
    const float end = clip.duration();
    if (time >= clip.start && time < end) return time;
    if (loop) {
        const float past = std::fmod(time - clip.start, end - clip.start);  // It is exact, so the same everywhere.
        time = clip.start + (past < 0 ? past + (end - clip.start) : past);
    }
    return time > clip.start ? std::min(time, end) : clip.start;
}

}  // namespace shoal::detail
