#include "audio/mixing/voice.hpp"

#include <shoal/math.hpp>

namespace shoal::detail {
namespace {

constexpr std::uint64_t endless = UINT64_MAX / 2;

/// The Catmull-Rom spline through four frames, at `t` of the way from the second to the third.
vec2 interpolate(const std::array<vec2, 4>& taps, float t) {
    const auto& [a, b, c, d] = taps;
    if (t == 0) return b;
    return b + 0.5F * t * (c - a + t * (2.0F * a - 5.0F * b + 4.0F * c - d + t * (3.0F * (b - c) + d - a)));
}

}  // namespace

Voice::Voice(Start start)
    : volume(start.volume),
      speed(start.speed),
      left(start.gains.x),
      right(start.gains.y),
      fade(start.fade_in > 0 ? 0 : 1),
      running(start.is_paused ? 0 : 1),
      asset_(std::move(start.asset)),
      stream_(std::move(start.stream)),
      samples_(stream_ ? stream_->ring() : asset_->samples),
      cursor_(stream_ ? 0 : static_cast<std::size_t>(start.first_frame) * asset_->format.channels),
      length_(start.loops ? endless : asset_->format.frames - start.first_frame) {
    fade.aim(1, start.fade_in);
}

vec2 Voice::gains() const {
    return vec2(left.value(), right.value()) *
           (volume.value() * running.value() * std::sin(fade.value() * math::pi / 2));
}

void Voice::fetch(std::uint64_t end) {
    taps_ = {taps_[1], taps_[2], taps_[3], vec2(0)};
    if (fetched_++ >= end) return;
    const std::size_t channels = asset_->format.channels;
    taps_[3] = {samples_[cursor_], samples_[cursor_ + channels - 1]};
    cursor_ = cursor_ + channels == samples_.size() ? 0 : cursor_ + channels;
}

bool Voice::mix(std::span<float> out) {
    const std::size_t frames = out.size() / 2;
    const double step = double{speed.value()} * asset_->format.sample_rate / Sound::rate;
    const bool knows_end = !stream_ || stream_->has_ended();
    const std::uint64_t end = stream_ ? stream_->written() : length_;
    const auto needed = static_cast<std::uint64_t>(phase_ + step * static_cast<double>(frames)) + 1;
    const bool is_starved = !knows_end && fetched_ + needed > end;
    if (is_starved || (running.value() == 0 && running.goal() == 0)) return fade.goal() > 0;

    vec2 gain = gains();
    for (Ramp* const ramp : {&volume, &speed, &left, &right, &fade, &running}) ramp->advance(frames);
    const vec2 change = (gains() - gain) / static_cast<float>(frames);
    for (std::size_t i = 0; i < out.size(); i += 2) {
        while (phase_ >= 1) {
            fetch(end);
            phase_ -= 1;
        }
        const vec2 frame = interpolate(taps_, static_cast<float>(phase_)) * gain;
        out[i] += frame.x;
        out[i + 1] += frame.y;
        gain += change;
        phase_ += step;
    }
    if (stream_) stream_->consume_up_to(std::min(fetched_, end));
    const bool is_used_up = knows_end && fetched_ + static_cast<std::uint64_t>(phase_) >= end + 3;
    return !is_used_up && (fade.value() > 0 || fade.goal() > 0);
}

}  // namespace shoal::detail
