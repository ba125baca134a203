#pragma once

#include <shoal/simd/target.hpp>

#include "physics/aabb.hpp"
#include "physics/radix_sort.hpp"

namespace shoal::detail {

/// What a BoxTree holds. One with no layer is left out.
struct TreeBox {
    Aabb box;
    std::uint32_t layers = 1;
    std::uint32_t mask = UINT32_MAX;

    friend bool operator==(const TreeBox&, const TreeBox&) = default;
};

/// The numbers of some boxes, by size class and then along a Hilbert curve, so that neighbours here are near in space.
class CurveOrder {
public:
    void sort(std::span<const TreeBox> boxes, JobSystem& jobs, SimdTarget simd);

    std::size_t size() const { return order_.size(); }
    std::uint32_t operator[](std::size_t place) const { return static_cast<std::uint32_t>(order_[place]); }

private:
    void sort_run(std::span<const TreeBox> boxes, std::span<std::uint64_t> order, JobSystem& jobs, SimdTarget simd,
                  int retries);

    /// Each has a place on the curve in its upper half, and a box's number in the lower.
    PlainVector<std::uint64_t> order_;
    PlainVector<std::uint64_t> spare_;
};

}  // namespace shoal::detail
