#pragma once

#include <shoal/core/detail/platform.hpp>

#include <chrono>
#include <cinttypes>
#include <cstdio>

namespace shoal::detail::runner {

/// Shows "tick 100 of 600" on standard error during a long headless run, if that is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(std::uint64_t total_ticks) : total_ticks_(total_ticks) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (is_shown_) std::fputs("\r\033[K", stderr);
    }

    void update(std::uint64_t ticks_done) {
        if (!is_terminal_ || Clock::now() < next_update_) return;
        next_update_ = Clock::now() + std::chrono::milliseconds(200);
        is_shown_ = true;
        std::fprintf(stderr, "\rtick %" PRIu64 " of %" PRIu64, ticks_done, total_ticks_);
    }

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t total_ticks_;
    bool is_terminal_ = platform::has_terminal();
    bool is_shown_ = false;
    Clock::time_point next_update_ = Clock::now() + std::chrono::milliseconds(500);
};

}  // namespace shoal::detail::runner
