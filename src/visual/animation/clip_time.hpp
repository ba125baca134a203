#pragma once

#include <shoal/assets/model.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {

/// Wraps a time into a looping clip, or clamps it to any other. A NaN goes to the start.
inline float time_within(const Clip& clip, float time, bool loop) {
    const float end = clip.duration();
    if (time >= clip.start && time < end) return time;
    if (loop) {
        const float past = std::fmod(time - clip.start, end - clip.start);  // fmod is exact on every platform.
        time = clip.start + (past < 0 ? past + (end - clip.start) : past);
    }
    return time > clip.start ? std::min(time, end) : clip.start;
}

}  // namespace shoal::detail
