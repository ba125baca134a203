#pragma once

#include <shoal/core/reflect.hpp>

#include <cstdint>

namespace shoal {

/// What a pool does when it has made `capacity` objects, and all are lent.
enum class WhenEmpty : std::uint8_t { grow, refuse, reclaim_oldest };
SHOAL_REFLECT_ENUM(WhenEmpty, grow, refuse, reclaim_oldest);

/// How large a pool is.
struct PoolOptions {
    /// The number of objects that filling the pool makes. Unless the pool grows, it is also the most that the pool has.
    std::uint32_t capacity = 0;
    WhenEmpty when_empty = WhenEmpty::grow;
};
SHOAL_DETAIL_DESCRIBE(PoolOptions, capacity, when_empty);

/// The statistics of a pool.
struct PoolCounts {
    /// Objects made so far.
    std::uint64_t made = 0;
    /// Objects on loan now, and the most that ever were.
    std::uint64_t lent = 0;
    std::uint64_t peak = 0;
    /// Loans of an object that had been lent before.
    std::uint64_t reused = 0;

    friend bool operator==(const PoolCounts&, const PoolCounts&) = default;
};
SHOAL_DETAIL_DESCRIBE(PoolCounts, made, lent, peak, reused);

}  // namespace shoal
