#pragma once

#include <shoal/spatial/neighbor_grid.hpp>

namespace shoal::detail {

struct Box {
    vec3 low{INFINITY};
    vec3 high{-INFINITY};
};

struct SlotRange {
    std::uint32_t begin;
    std::uint32_t end;
};

/// The box around the finite coordinates of these points.
Box bounds_of(SimdTarget simd, std::span<const vec3> points);

void compute_keys(SimdTarget simd, const CellLayout& layout, std::span<const vec3> points, std::uint32_t* keys);

/// NeighborGrid::each_group.
void visit_groups(SimdTarget simd, const CellLayout& layout, const SortedPoints& points, float radius, SlotRange slots,
                  std::size_t lanes, FunctionRef<void(const NeighborGrid::Group&)> visit);

}  // namespace shoal::detail
