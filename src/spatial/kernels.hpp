#pragma once

#include <shoal/math/bounds.hpp>
#include <shoal/spatial/neighbor_grid.hpp>

namespace shoal::detail {

/// The grid slots [begin, end).
struct SlotRange {
    std::uint32_t begin;
    std::uint32_t end;
};

/// The bounds of the finite coordinates of these points.
Bounds bounds_of(SimdTarget simd, std::span<const vec3> points);

/// Writes the key of each point's cell to `keys`. A point that is not finite gets `layout.key_count`.
void compute_keys(SimdTarget simd, const CellLayout& layout, std::span<const vec3> points, std::uint32_t* keys);

/// The kernel of `NeighborGrid::each_group`: cuts `slots` into groups of up to `lanes`, and visits each with its
/// candidates.
void visit_groups(SimdTarget simd, const CellLayout& layout, const SortedPoints& points, float radius, SlotRange slots,
                  std::size_t lanes, FunctionRef<void(const NeighborGrid::Group&)> visit);

}  // namespace shoal::detail
