#pragma once

#include <shoal/hexworld/grid.hpp>

// The grid without its wrap, in doubles. A float has steps of half a millimetre at the far side of a full world.
namespace shoal::detail::hex {

using glm::dvec2;
using glm::dvec3;

/// From the middle of a block to that of a side.
inline constexpr double apothem = HexGrid::column_step / 2;

/// In x and z, in the order of HexSide.
inline constexpr dvec2 side_normals[6] = {{1, 0},  {0.5, apothem},   {-0.5, apothem},
                                          {-1, 0}, {-0.5, -apothem}, {0.5, -apothem}};

inline dvec2 level(dvec3 point) { return {point.x, point.z}; }

inline dvec2 column_center(ivec3 cell) {
    return {HexGrid::column_step * (cell.x + 0.5 * (cell.z & 1)), HexGrid::row_step * cell.z};
}

/// The point must be within a billion metres of the origin.
ivec3 cell_containing(dvec3 point);

/// A position as a point that `cell_containing` takes: wrapped, and with 0 for what is not finite.
dvec3 tamed(const HexGrid& grid, dvec3 position);

/// The steps between two columns that are so many columns and rows apart, the first being in the row `from_row`.
int steps_between(int from_row, int columns, int rows);

}  // namespace shoal::detail::hex
