#include "net/clock.hpp"

#include <cmath>

namespace shoal::detail::net {
namespace {

constexpr double peak_seconds = 2;
/// In ticks: what even the slowest input should have in hand.
constexpr double spare_slack = 1.5;
/// And what the first are given, before the server has said how they arrive.
constexpr Tick guessed_slack = 3;
/// The display waits for one lost snapshot, and for this at least.
constexpr double spare_seconds = 0.05;
/// A clock that is further out than this, and a round trip, is set anew.
constexpr double tolerated_seconds = 0.4;
/// Without a snapshot it stops this far ahead, since it could not replay from further back.
constexpr Tick max_prediction = memory_ticks * 3 / 4;

}  // namespace

void Peak::add(double value, double now) {
    while (!values_.empty() && values_.back().value <= value) values_.pop_back();
    values_.push_back({value, now});
    while (now - values_.front().at > peak_seconds) values_.pop_front();
}

void SharedClock::hear(const SnapshotHead& head, double now) {
    if (head.tick > heard_) {
        heard_ = head.tick;
        has_news_ = true;
    }
    if (!is_set_ || head.inputs.epoch != epoch_ || head.inputs.newest < 0) return;
    delivered_ = std::max(delivered_, head.inputs.newest);
    if (head.inputs.slack) needed_lead_.add(leads_[head.inputs.newest % memory_ticks] - *head.inputs.slack, now);
}

std::optional<Tick> SharedClock::steer(Position position, double round_trip, double now) {
    if (heard_ == never) return std::nullopt;
    const double real = now / dt_;
    const auto guess =
        heard_ + std::min(static_cast<Tick>(std::ceil(round_trip / dt_)) + guessed_slack, max_prediction / 2);
    const auto ticks_off = static_cast<double>(std::abs(position.tick - guess) - guessed_slack - 1);
    const bool is_far = ticks_off * dt_ > tolerated_seconds + round_trip;
    const bool jumps = !is_set_ || (has_news_ && (is_far || position.tick < heard_));
    if (jumps) {
        is_set_ = true;
        epoch_ = (epoch_ + 1) % (1U << epoch_bits);
        delivered_ = never;
        needed_lead_ = staleness_ = {};
        position.tick = guess;
    }
    if (std::exchange(has_news_, false)) staleness_.add(real - static_cast<double>(heard_), now);

    lead_ = static_cast<double>(position.tick) + position.overshoot - real;
    const std::optional<double> needed = needed_lead_.value();
    const double behind_seconds = needed ? (*needed + spare_slack - lead_) * dt_ : 0;
    // To be behind costs corrections, and to be ahead only a little delay.
    const double haste = std::clamp(behind_seconds * (behind_seconds > 0 ? 3 : 1), -0.25, 0.25);
    pace_ = position.tick - heard_ < max_prediction ? 1 + haste : 0;
    return jumps ? std::optional(guess) : std::nullopt;
}

const Moment& SharedClock::advance(Tick tick, int ticks) {
    const double spare = interval_ + std::max<double>(interval_, spare_seconds / dt_);
    const double wanted = static_cast<double>(tick) - lead_ - staleness_.value().value_or(0) - spare;
    const double behind = wanted - (moment_.tick + ticks);
    const bool jumps = (std::abs(behind) - 2) * dt_ > tolerated_seconds;
    const double step = ticks * (jumps ? 1 : 1 + std::clamp(2 * behind * dt_, -0.15, 0.15));
    moment_ = {jumps ? wanted : moment_.tick + step, step, static_cast<float>(dt_)};
    return moment_;
}

}  // namespace shoal::detail::net
