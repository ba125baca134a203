#pragma once

#include <chrono>
#include <cstdint>
#include <utility>

namespace shoal::detail {

/// Times consecutive systems cheaply. A reading of the operating system's clock costs as much as a small system does,
/// so the stopwatch takes one reading a step, from the time-stamp counter on x86-64.
class Stopwatch {
public:
    /// Starts the stopwatch, unless it is running.
    void start() {
        if (last_ == 0) last_ = read_counter();
    }
    void stop() { last_ = 0; }

    /// Returns the time since the start or the last lap, and begins a new lap.
    std::chrono::nanoseconds lap() {
        const std::int64_t before = std::exchange(last_, read_counter());
        const std::int64_t counts = last_ > before ? last_ - before : 0;  // The counters of two cores may disagree.
        return std::chrono::nanoseconds(static_cast<std::int64_t>(static_cast<double>(counts) * nanoseconds_a_count_));
    }

private:
    static std::int64_t read_counter() {
#if defined(__x86_64__)
        return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
#else
        return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
    }

    /// The nanoseconds in one count of `read_counter`. The first call measures that, which takes a tenth of a
    /// millisecond.
    static double calibrated();

    std::int64_t last_ = 0;
    double nanoseconds_a_count_ = calibrated();
};

}  // namespace shoal::detail
