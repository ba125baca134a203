#include <shoal/spatial/detail/cell_layout.hpp>

#include <algorithm>
#include <bit>

namespace shoal::detail {
namespace {

/// The width and height of a row of cells, in radii. Wider rows make a SIMD group rounder, so it has fewer candidates;
/// but more points must be culled to find them.
constexpr double row_width = 1.5;

/// Widens the cells, since a float distance can be under the radius when the true one is a rounding error over it.
constexpr double margin = 1.0001;

/// The largest cell coordinate. Out there floats are more than a cell apart, and all points beyond share the outermost
/// cell.
constexpr double furthest_cell = 1 << 29;

}  // namespace

std::size_t CellLayout::max_keys(std::size_t points) { return std::max<std::size_t>(4 * points, 256); }

CellLayout CellLayout::fit(vec3 low, vec3 high, std::size_t points, float radius) {
    CellLayout layout;
    layout.cells_per_unit = glm::dvec3(reach_x, 1 / row_width, 1 / row_width) / (margin * radius);
    const auto cell = [&](vec3 corner) {
        return glm::clamp(glm::floor(glm::dvec3(corner) * layout.cells_per_unit), -furthest_cell, furthest_cell);
    };
    layout.first_cell = cell(low);
    layout.last_cell = glm::max(cell(high) - layout.first_cell, 0.0);

    const glm::dvec3 sides = layout.last_cell + 1.0;
    layout.wraps = sides.x * sides.y * sides.z > static_cast<double>(max_keys(points));
    if (layout.wraps) {
        // The strides are powers of the plastic number's inverse: no small whole combination of them is near a whole
        // number, so no compact block, sheet or line of cells lands on itself.
        layout.key_count = static_cast<std::uint32_t>(std::bit_floor(max_keys(points)));
        layout.stride_y = static_cast<std::uint32_t>(layout.key_count * 0.7548776662466927) | 1;
        layout.stride_z = static_cast<std::uint32_t>(layout.key_count * 0.5698402909980532) | 1;
    } else {
        layout.stride_y = static_cast<std::uint32_t>(sides.x);
        layout.stride_z = static_cast<std::uint32_t>(sides.x * sides.y);
        layout.key_count = static_cast<std::uint32_t>(sides.x * sides.y * sides.z);
    }
    return layout;
}

}  // namespace shoal::detail
