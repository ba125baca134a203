#pragma once

#include <shoal/math/vector.hpp>

#include <cstdint>

namespace shoal::detail {

/// Divides space into the cells of a uniform grid, and gives each a key: x + y * stride_y + z * stride_z, in whole
/// cells.
///
/// When the points' box has few enough cells, the strides are its sides and no two cells share a key. Otherwise keys
/// wrap, as in a spatial hash, and the strides scatter the rows evenly among them. Distant cells then share keys, which
/// only adds candidates that a distance test rejects. Either way the cells around key k have the keys k + constant.
struct CellLayout {
    /// The most cells along x between a point and its neighbour. Cells are short along x, so that consecutive points
    /// lie close together. Along y and z a neighbour is in the next cell at most.
    static constexpr int reach_x = 3;

    /// Chooses the layout for searches of `radius` among this many points, whose finite ones lie from `low` to `high`.
    static CellLayout fit(vec3 low, vec3 high, std::size_t points, float radius);

    /// The most keys that a layout for this many points can have.
    static std::size_t max_keys(std::size_t points);

    /// A coordinate becomes a cell by `clamp(coordinate * cells_per_unit - first_cell, 0, last_cell)`. This uses double
    /// precision, so that rounding never puts neighbours more cells apart than a search covers.
    glm::dvec3 cells_per_unit{1};
    glm::dvec3 first_cell{0};
    glm::dvec3 last_cell{0};

    std::uint32_t stride_y = 1;
    std::uint32_t stride_z = 1;
    /// The number of keys. It is also the key of points that are not finite, which are near nothing.
    std::uint32_t key_count = 1;
    /// Whether keys are taken modulo `key_count`, which is then a power of two.
    bool wraps = false;

    std::uint32_t key_mask() const { return wraps ? key_count - 1 : UINT32_MAX; }
    ivec3 cell_of(glm::dvec3 point) const {
        return glm::clamp(point * cells_per_unit - first_cell, glm::dvec3(0), last_cell);
    }
};

/// Points in the order of their cells' keys, as a structure of arrays. A point's index here is its slot.
struct SortedPoints {
    std::size_t size = 0;
    float* x = nullptr;
    float* y = nullptr;
    float* z = nullptr;
    /// By slot: the index that the point had in the input.
    std::uint32_t* order = nullptr;
    std::uint32_t* keys = nullptr;
    /// By key: the first slot. The points of key k are those from starts[k] to starts[k + 1].
    std::uint32_t* starts = nullptr;
};

}  // namespace shoal::detail
