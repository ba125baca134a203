#include "ecs/scheduling/stopwatch.hpp"

namespace shoal::detail {

double Stopwatch::calibrated() {
    using Clock = std::chrono::steady_clock;
    struct Reading {
        Clock::time_point time;
        std::int64_t count = 0;
    };

    // Reads the clock and the counter together. It keeps the closest of a few tries, since the thread may be
    // interrupted between its readings.
    const auto read_both = [] {
        Reading closest;
        std::int64_t least_gap = INT64_MAX;
        for (int i = 0; i < 4; ++i) {
            const std::int64_t before = read_counter();
            const Clock::time_point time = Clock::now();
            if (const std::int64_t gap = read_counter() - before; gap < least_gap) {
                least_gap = gap;
                closest = {time, before + gap / 2};
            }
        }
        return closest;
    };

    static const double nanoseconds_a_count = [&] {
        const Reading first = read_both();
        Reading last = first;
        while (last.time - first.time < std::chrono::microseconds(100)) last = read_both();
        const std::chrono::duration<double, std::nano> elapsed = last.time - first.time;
        return last.count > first.count ? elapsed.count() / static_cast<double>(last.count - first.count) : 0;
    }();
    return nanoseconds_a_count;
}

}  // namespace shoal::detail
