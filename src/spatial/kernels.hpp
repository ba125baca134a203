#pragma once

#include <shoal/math/bounds.hpp>
#include <shoal/spatial/neighbor_grid.hpp>

namespace shoal::detail {

using SlotRange = NeighborGrid::SlotRange;

/// The bounds of the finite coordinates of these points.
Bounds bounds_of(SimdTarget simd, std::span<const vec3> points);

/// Writes the key of each point's cell to `keys`. A point that is not finite gets `layout.key_count`.
void compute_keys(SimdTarget simd, const CellLayout& layout, std::span<const vec3> points, std::uint32_t* keys);

/// The kernel of `NeighborGrid::each_group`: culls the slots around a group, and visits it with those that are left.
void cull_and_visit(SimdTarget simd, const SortedPoints& points, float radius, const NeighborGrid::Neighborhood& nearby,
                    FunctionRef<void(const NeighborGrid::Group&)> visit);

/// The kernel of `NeighborGrid::each_neighborhood`: cuts `slots` into groups of up to `max_size`, and visits each with
/// the slots around it.
void visit_neighborhoods(SimdTarget simd, const CellLayout& layout, const SortedPoints& points, SlotRange slots,
                         std::size_t max_size, FunctionRef<void(const NeighborGrid::Neighborhood&)> visit);

}  // namespace shoal::detail
