#include "net/rollback/pacer.hpp"

#include <shoal/net/rollback.hpp>

#include <algorithm>
#include <vector>

namespace shoal::detail::net {
namespace {

/// The gaps of this many ticks count.
constexpr std::size_t remembered_gaps = 256;
/// The delay changes by one tick at most once in this many, since each change holds or doubles a tick.
constexpr int ticks_per_adjustment = 6;
/// Left to itself, a client predicts three quarters of the gap, but no more than this.
constexpr double comfortable_prediction_seconds = 0.25;
/// An automatic window has this much to spare, which covers resending a part of the stream.
constexpr double spare_window_seconds = 0.45;

}  // namespace

void Pacer::observe(Tick gap) {
    gaps_.push_back(static_cast<int>(std::clamp<Tick>(gap, 0, history_ticks / 2)));
    if (gaps_.size() > remembered_gaps) gaps_.pop_front();
    if (observed_++ % ticks_per_adjustment != 0) return;

    std::vector<int> sorted(gaps_.begin(), gaps_.end());
    std::ranges::sort(sorted);
    usual_gap_ = sorted[sorted.size() / 2];
    // A set window has nothing to spare, so the delay must cover nearly every gap, as a jitter buffer does.
    const int excess = set_window_ >= 0 ? sorted[sorted.size() * 19 / 20] - set_window_
                                        : usual_gap_ - ticks_in(comfortable_prediction_seconds);
    const int wanted = std::max(usual_gap_ / 4, excess);
    delay_ = observed_ == 1 ? wanted : wanted > delay_ ? delay_ + 1 : wanted < delay_ - 1 ? delay_ - 1 : delay_;
}

int Pacer::window() const {
    if (set_window_ >= 0) return set_window_;
    return std::min(std::max(usual_gap_ - input_delay(), 0) + ticks_in(spare_window_seconds),
                    RollbackOptions::max_window);
}

}  // namespace shoal::detail::net
