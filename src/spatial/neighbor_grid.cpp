#include <shoal/spatial/neighbor_grid.hpp>

#include <shoal/core/float_mode.hpp>

#include "spatial/cell_sort.hpp"
#include "spatial/kernels.hpp"
#include "spatial/key_ranges.hpp"

namespace shoal {

void NeighborGrid::build(std::span<const vec3> points, float radius, JobSystem& jobs, SimdTarget simd) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(radius >= 1e-12F && radius <= 1e12F, "a NeighborGrid's radius must be from 1e-12 to 1e12, not ",
                  radius);
    SHOAL_REQUIRE(points.size() <= max_points, "a NeighborGrid holds ", max_points, " points at most, not ",
                  points.size());
    radius_ = radius;
    simd_ = simd;

    const Bounds box = jobs.parallel_reduce(
        points.size(), 4096, Bounds{},
        [&](std::size_t begin, std::size_t end) { return detail::bounds_of(simd, points.subspan(begin, end - begin)); },
        [](const Bounds& a, const Bounds& b) { return a.merged(b); });
    layout_ = detail::CellLayout::fit(box.low, box.high, points.size(), radius);
    memory_.reset();
    points_ = detail::sort_by_cell(points, layout_, memory_, jobs, simd);
}

void NeighborGrid::each_within(vec3 center, float radius, FunctionRef<void(std::uint32_t)> visit) const {
    const DefaultFloatMode float_mode;
    if (size() == 0 || !(radius > 0) || !std::isfinite(glm::length(glm::dvec3(center)))) return;
    const auto is_within = [&](vec3 point) {
        const vec3 offset = point - center;
        return glm::dot(offset, offset) < radius * radius;
    };

    const double reach = 1.0001 * radius;
    const ivec3 low = layout_.cell_of(glm::dvec3(center) - reach);
    const ivec3 high = layout_.cell_of(glm::dvec3(center) + reach);
    const glm::i64vec3 sides = high - low + 1;
    if (sides.y * sides.z > static_cast<std::int64_t>(size())) {  // With more rows than points, a scan is quicker.
        for (std::size_t slot = 0; slot < size(); ++slot) {
            if (is_within({points_.x[slot], points_.y[slot], points_.z[slot]})) visit(points_.order[slot]);
        }
        return;
    }

    for (std::int64_t z = low.z; z <= high.z; ++z) {
        for (std::int64_t y = low.y; y <= high.y; ++y) {
            const std::int64_t first = low.x + y * layout_.stride_y + z * layout_.stride_z;
            detail::visit_keys(layout_, points_, first, sides.x, [&](detail::SlotRange range) {
                for (std::size_t slot = range.begin; slot < range.end; ++slot) {
                    const vec3 point(points_.x[slot], points_.y[slot], points_.z[slot]);
                    if (!is_within(point)) continue;
                    // Where keys wrap, two rows of the search can share one. A point counts in its own row only.
                    const ivec3 cell = layout_.wraps ? layout_.cell_of(point) : ivec3(0, y, z);
                    if (cell.y == y && cell.z == z) visit(points_.order[slot]);
                }
            });
        }
    }
}

void NeighborGrid::each_group(std::size_t begin, std::size_t end, std::size_t lanes,
                              FunctionRef<void(const Group&)> visit) const {
    each_neighborhood(begin, end, lanes, [&](const Neighborhood& nearby) {
        detail::cull_and_visit(simd_, points_, radius_, nearby, visit);
    });
}

void NeighborGrid::each_neighborhood(std::size_t begin, std::size_t end, std::size_t size,
                                     FunctionRef<void(const Neighborhood&)> visit) const {
    SHOAL_REQUIRE(begin <= end && end <= points_.size && size > 0, "cannot make groups of ", size, " from slots ",
                  begin, " to ", end, " of a NeighborGrid with ", points_.size, " points");
    const SlotRange slots{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    detail::visit_neighborhoods(simd_, layout_, points_, slots, size, visit);
}

}  // namespace shoal
