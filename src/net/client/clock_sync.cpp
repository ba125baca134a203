#include "net/client/clock_sync.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shoal::detail::net {
namespace {

/// For how long a value counts in a SlidingMaximum.
constexpr double maximum_window_seconds = 2;
/// The ticks by which even the slowest input should arrive early.
constexpr double target_slack = 1.5;
/// The ticks of slack that a client gives its first inputs, before the server has said how early they arrive.
constexpr Tick initial_slack = 3;
/// The interpolation delay allows for one lost snapshot, and for at least this long.
constexpr double min_interpolation_margin_seconds = 0.05;
/// A clock that is off by more than this plus a round trip is reset, rather than steered.
constexpr double max_drift_seconds = 0.4;
/// A client stops this many ticks ahead of its last snapshot, since it could not resimulate from further back.
constexpr Tick max_prediction = history_ticks * 3 / 4;

}  // namespace

void SlidingMaximum::add(double value, double now) {
    while (!values_.empty() && values_.back().value <= value) values_.pop_back();
    values_.push_back({value, now});
    while (now - values_.front().at > maximum_window_seconds) values_.pop_front();
}

void ClockSync::on_snapshot(const SnapshotHeader& header, double now) {
    if (header.tick > newest_snapshot_) {
        newest_snapshot_ = header.tick;
        has_new_snapshot_ = true;
    }
    if (!is_set_ || header.inputs.epoch != epoch_ || header.inputs.newest < 0) return;
    acked_input_ = std::max(acked_input_, header.inputs.newest);
    if (header.inputs.slack) needed_lead_.add(leads_[header.inputs.newest % history_ticks] - *header.inputs.slack, now);
}

std::optional<Tick> ClockSync::adjust(TickPosition position, double round_trip, double now) {
    if (newest_snapshot_ == never) return std::nullopt;
    const double real = now / dt_;
    const auto guess =
        newest_snapshot_ + std::min(static_cast<Tick>(std::ceil(round_trip / dt_)) + initial_slack, max_prediction / 2);
    const auto ticks_off = static_cast<double>(std::abs(position.tick - guess) - initial_slack - 1);
    const bool is_far = ticks_off * dt_ > max_drift_seconds + round_trip;
    const bool jumps = !is_set_ || (has_new_snapshot_ && (is_far || position.tick < newest_snapshot_));
    if (jumps) {
        is_set_ = true;
        epoch_ = (epoch_ + 1) % (1U << epoch_bits);
        acked_input_ = never;
        needed_lead_ = snapshot_lag_ = {};
        position.tick = guess;
    }
    if (std::exchange(has_new_snapshot_, false)) snapshot_lag_.add(real - static_cast<double>(newest_snapshot_), now);

    lead_ = static_cast<double>(position.tick) + position.overshoot - real;
    const std::optional<double> needed = needed_lead_.value();
    const double behind_seconds = needed ? (*needed + target_slack - lead_) * dt_ : 0;
    // A late clock is steered harder: being behind costs corrections, and being ahead only a little delay.
    const double speedup = std::clamp(behind_seconds * (behind_seconds > 0 ? 3 : 1), -0.25, 0.25);
    time_scale_ = position.tick - newest_snapshot_ < max_prediction ? 1 + speedup : 0;
    return jumps ? std::optional(guess) : std::nullopt;
}

const RenderTime& ClockSync::advance(Tick tick, int ticks) {
    const double margin = interval_ + std::max<double>(interval_, min_interpolation_margin_seconds / dt_);
    const double wanted = static_cast<double>(tick) - lead_ - snapshot_lag_.value().value_or(0) - margin;
    const double behind = wanted - (render_time_.tick + ticks);
    const bool jumps = (std::abs(behind) - 2) * dt_ > max_drift_seconds;
    const double step = ticks * (jumps ? 1 : 1 + std::clamp(2 * behind * dt_, -0.15, 0.15));
    render_time_ = {jumps ? wanted : render_time_.tick + step, step, static_cast<float>(dt_)};
    return render_time_;
}

}  // namespace shoal::detail::net
