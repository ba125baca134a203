#pragma once

#include <shoal/simd/target.hpp>

#include "physics/support/geometry.hpp"
#include "physics/support/radix_sort.hpp"

namespace shoal::detail {

/// One item of a Bvh: its bounds and its collision filter. An entry with no layer is left out.
struct BvhEntry {
    Bounds box = empty_bounds;
    std::uint32_t layers = 1;
    std::uint32_t mask = UINT32_MAX;

    friend bool operator==(const BvhEntry&, const BvhEntry&) = default;
};

/// The ids of some BVH entries, sorted by size class and then along a Hilbert curve, so that neighbours in the order
/// are near in space. The curve does the job of a Morton (Z-order) curve, but has no jumps, which would swell nodes.
class HilbertOrder {
public:
    /// Sorts the entries that have a layer. An entry's id is its index in `boxes`.
    void sort(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd);

    std::size_t size() const { return order_.size(); }
    std::uint32_t operator[](std::size_t place) const { return static_cast<std::uint32_t>(order_[place]); }

private:
    /// Sorts part of the order along a curve fitted to that part. Crowded cells are sorted again, up to `retries`
    /// levels deep.
    void sort_run(std::span<const BvhEntry> boxes, std::span<std::uint64_t> order, JobSystem& jobs, SimdTarget simd,
                  int retries);

    /// Each item has a size class and a Hilbert index in its upper half, and an entry's id in the lower.
    UninitializedVector<std::uint64_t> order_;
    UninitializedVector<std::uint64_t> spare_;
};

}  // namespace shoal::detail
