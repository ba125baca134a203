#include <shoal/visual/clip_time.hpp>

namespace shoal {

ClipStep::ClipStep(ClipRange whole, float time, float by, bool loop, bool is_finished)
    : range(whole), is_backwards(by < 0) {
    if (time <= 0 && !is_finished) time = is_backwards ? range.end : range.start;
    from = time == range.end ? time : range.within(time, loop);
    to = range.within(time + by, loop);
    is_at_end = by == 0 ? is_finished : !loop && to == (is_backwards ? range.start : range.end);
    finishes = is_at_end && !is_finished;
    if (by == 0) from = to;
    if (!loop || by == 0 || range.end == range.start) return;
    const float crossings = std::abs(from + by - to) / (range.end - range.start);
    laps = crossings < max_laps ? static_cast<int>(std::round(crossings)) : max_laps;
}

ClipStep ClipStep::scaled_to(ClipRange other) const {
    const auto scaled = [&](float time) {
        return glm::mix(other.start, other.end, (time - range.start) / (range.end - range.start));
    };
    ClipStep step = *this;
    step.range = other;
    step.from = scaled(from);
    step.to = scaled(to);
    return step;
}

}  // namespace shoal
