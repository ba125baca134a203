#pragma once

#include <cmath>
#include <deque>

#include "net/packets/limits.hpp"

namespace shoal::detail::net {

/// Chooses a rollback client's input delay and prediction window.
///
/// A client reads its input for a tick early enough to reach the server, and gets that tick's frame a round trip later.
/// It must spend this *gap* somehow: by showing the tick late, which is input delay, or by predicting it.
class Pacer {
public:
    /// Either value may be `RollbackOptions::automatic`.
    Pacer(int input_delay, int window, float dt) : set_delay_(input_delay), set_window_(window), dt_(dt) {}

    /// Takes in the present gap, once a tick.
    void observe(Tick gap);

    int input_delay() const { return set_delay_ >= 0 ? set_delay_ : delay_; }
    int window() const;

private:
    int ticks_in(double seconds) const { return static_cast<int>(std::lround(seconds / dt_)); }

    int set_delay_;
    int set_window_;
    double dt_;
    std::deque<int> gaps_;
    std::uint64_t observed_ = 0;
    int usual_gap_ = 0;
    int delay_ = 0;
};

}  // namespace shoal::detail::net
