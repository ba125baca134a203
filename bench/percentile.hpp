#pragma once

#include <algorithm>
#include <vector>

namespace bench {

/// 0 gives the least, and 100 the greatest.
inline double percentile(std::vector<double> values, std::size_t percent) {
    std::ranges::sort(values);
    return values[std::min(values.size() * percent / 100, values.size() - 1)];
}

inline double median(const std::vector<double>& values) { return percentile(values, 50); }

}  // namespace bench
