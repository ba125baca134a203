#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace shoal::detail {

/// Union-find over the numbers below a count, with path halving.
class DisjointSets {
public:
    /// Makes each number a set of its own.
    void reset(std::size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    /// The member that stands for a number's set.
    std::uint32_t root_of(std::uint32_t member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }

    void unite(std::uint32_t a, std::uint32_t b) {
        const std::uint32_t first = root_of(a);
        const std::uint32_t second = root_of(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace shoal::detail
