#pragma once

#include <shoal/runner/game.hpp>

#include <map>

namespace shoal::detail::runner {

/// The times of any number of ticks, in bounded memory. Percentiles are right to 0.1%; the mean and maximum are exact.
class TickTimes {
public:
    void add(double seconds);

    std::uint64_t count() const { return count_; }
    double mean_ms() const { return count_ == 0 ? 0 : total_ms_ / static_cast<double>(count_); }
    double max_ms() const { return max_ms_; }
    /// The tick time that `share` (0 to 1) of the ticks did not exceed.
    double percentile_ms(double share) const;

private:
    /// The number of ticks in each bin, keyed by the logarithm of their time.
    std::map<int, std::uint64_t> histogram_;
    std::uint64_t count_ = 0;
    double total_ms_ = 0;
    double max_ms_ = 0;
};

/// The summary that is printed at the end of a run, as one JSON object or as a table.
std::string summarize(App& app, std::span<const Stat> stats, const TickTimes& times, bool json);

}  // namespace shoal::detail::runner
