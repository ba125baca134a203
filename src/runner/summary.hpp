#pragma once

#include <shoal/app.hpp>

#include <map>

#include "runner/program.hpp"

namespace shoal::detail::runner {

/// The times of any number of ticks, in bounded memory. Percentiles are right to 0.1%; the mean and maximum are exact.
class TickTimes {
public:
    void add(double seconds);

    std::uint64_t count() const { return count_; }
    double mean_ms() const { return count_ == 0 ? 0 : total_ms_ / static_cast<double>(count_); }
    double max_ms() const { return max_ms_; }
    /// The time that this share of the ticks did not exceed.
    double percentile_ms(double share) const;

private:
    /// By the logarithm of the time.
    std::map<int, std::uint64_t> histogram_;
    std::uint64_t count_ = 0;
    double total_ms_ = 0;
    double max_ms_ = 0;
};

/// What a run did, as JSON or for people.
std::string summarize(App& app, std::span<const Stat> stats, const TickTimes& times, bool json);

/// Quoted and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace shoal::detail::runner
