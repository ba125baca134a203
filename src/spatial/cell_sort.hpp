#pragma once

#include <shoal/spatial/neighbor_grid.hpp>

namespace shoal::detail {

/// Sorts points by the key of their cell, in parallel and into `memory`. The sort is stable, so there is only one right
/// result, however the work is shared out.
SortedPoints sort_by_cell(std::span<const vec3> points, const CellLayout& layout, Scratch& memory, JobSystem& jobs,
                          SimdTarget simd);

}  // namespace shoal::detail
