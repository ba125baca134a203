#pragma once

#include <shoal/assets/model.hpp>

#include <algorithm>
#include <cmath>

// How time passes in a clip, for whatever plays one.
namespace shoal {

/// The stretch of time that plays: from a clip's first key to its last.
struct ClipRange {
    float start = 0;
    float end = 0;

    static ClipRange of(const Clip& clip) { return {clip.start, clip.duration()}; }

    /// Wraps a time into the range if it loops, and else clamps it. A NaN goes to the start.
    float within(float time, bool loop) const {
        if (time >= start && time < end) return time;
        if (loop) {
            const float past = std::fmod(time - start, end - start);  // fmod is exact on every platform.
            time = start + (past < 0 ? past + (end - start) : past);
        }
        return time > start ? std::min(time, end) : start;
    }
};

/// What one tick plays of a clip.
struct ClipStep {
    /// A clip that loops more often than this in one tick counts as looping this often.
    static constexpr int max_laps = 16;

    /// Goes `by` onwards from `time`. A time of 0 plays the clip as a whole, whichever way it goes and wherever its
    /// first key is, unless `is_finished`.
    ClipStep(ClipRange whole, float time, float by, bool loop, bool is_finished);

    /// The same step in another measure of time, such as a clip's seconds in place of a phase from 0 to 1.
    ClipStep scaled_to(ClipRange other) const;

    /// Calls `visit(from, to, reaches_edge)` for each unbroken run of the step. There are several where it loops.
    void each_run(const auto& visit) const {
        const float first = is_backwards ? range.end : range.start;
        const float last = is_backwards ? range.start : range.end;
        for (int lap = 0; lap < laps; ++lap) visit(lap == 0 ? from : first, last, true);
        visit(laps == 0 ? from : first, to, finishes);
    }

    /// Calls `visit(marker)` each time that the step passes one. A marker at the step's end is left to the next step,
    /// unless that is the end of the clip.
    void each_marker(std::span<const Clip::Marker> markers, const auto& visit) const {
        each_run([&](float a, float b, bool reaches_edge) {
            for (std::size_t i = 0; i < markers.size(); ++i) {
                const Clip::Marker& marker = markers[is_backwards ? markers.size() - 1 - i : i];
                const bool is_within = marker.time >= std::min(a, b) && marker.time <= std::max(a, b);
                if (is_within && (marker.time != b || reaches_edge)) visit(marker);
            }
        });
    }

    ClipRange range;
    float from = 0;
    float to = 0;
    /// How often the step crosses the seam of a loop.
    int laps = 0;
    bool is_backwards = false;
    /// Whether the clip does not loop and is at its end after the step, and whether this step has brought it there.
    bool is_at_end = false;
    bool finishes = false;
};

}  // namespace shoal
