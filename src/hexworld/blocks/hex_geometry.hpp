#pragma once

#include <shoal/hexworld/grid.hpp>

// Hexagon geometry on the unwrapped grid, in doubles: a float has steps of half a millimetre at the far side of a full
// world.
namespace shoal::detail::hex {

using glm::dvec2;
using glm::dvec3;

/// The distance from a hexagon's centre to the middle of a side, in metres.
inline constexpr double apothem = HexGrid::column_step / 2;

/// The outward normal of each of a block's six sides, as x and z, in the order of HexSide.
inline constexpr dvec2 side_normals[6] = {{1, 0},  {0.5, apothem},   {-0.5, apothem},
                                          {-1, 0}, {-0.5, -apothem}, {0.5, -apothem}};

inline dvec2 horizontal(dvec3 point) { return {point.x, point.z}; }

/// `std::floor` for a number within the range of an int. Without SSE4 that function takes several times as long.
inline int floor_to_int(double value) {
    const int towards_zero = static_cast<int>(value);
    return towards_zero - (towards_zero > value ? 1 : 0);
}

inline dvec2 column_center(ivec3 cell) {
    return {HexGrid::column_step * (cell.x + 0.5 * (cell.z & 1)), HexGrid::row_step * cell.z};
}

/// The unwrapped cell that contains a point. The point must be within a billion metres of the origin.
ivec3 cell_containing(dvec3 point);

/// Makes any position safe for `cell_containing`: wraps it, and replaces a coordinate that is not finite with 0.
dvec3 sanitize_position(const HexGrid& grid, dvec3 position);

/// The hex distance between two columns that are so many columns and rows apart, the first being in the row `from_row`.
int steps_between(int from_row, int columns, int rows);

}  // namespace shoal::detail::hex
