#include <shoal/hexworld/grid.hpp>

#include <algorithm>
#include <climits>
#include <cmath>

#include "hexworld/blocks/hex_geometry.hpp"

namespace shoal {

namespace detail::hex {

ivec3 cell_containing(dvec3 point) {
    // A point belongs to the hexagon with the nearest centre, which is in one of the two rows beside the point.
    const auto nearest_in = [&](int row) {
        return ivec3(floor_to_int(point.x / HexGrid::column_step + 0.5 - 0.5 * (row & 1)), floor_to_int(point.y), row);
    };
    const auto gap = [&](ivec3 cell) {
        const dvec2 away = horizontal(point) - column_center(cell);
        return glm::dot(away, away);
    };
    const ivec3 north = nearest_in(floor_to_int(point.z / HexGrid::row_step));
    const ivec3 south = nearest_in(north.z + 1);
    return gap(north) <= gap(south) ? north : south;
}

dvec3 sanitize_position(const HexGrid& grid, dvec3 position) {
    const auto finite = [](double value) { return std::isfinite(value) ? value : 0; };
    const auto around = [&](double value, double size) {
        if (value >= 0 && value < size) return value;
        const double rest = std::fmod(finite(value), size);
        return rest < 0 ? rest + size : rest;
    };
    return {around(position.x, grid.size().x), std::clamp(finite(position.y), -1e9, 1e9),
            around(position.z, grid.size().y)};
}

int steps_between(int from_row, int columns, int rows) {
    // Each step to another row brings half a column with it.
    const int halves = std::abs(2 * columns + ((from_row + rows) & 1) - (from_row & 1));
    return std::abs(rows) + std::max(halves - std::abs(rows), 0) / 2;
}

}  // namespace detail::hex

vec3 HexGrid::wrap(vec3 position) const {
    vec3 inside = detail::hex::sanitize_position(*this, position);
    // Rounding to a float may have moved the position onto the far edge.
    if (inside.x >= size().x) inside.x = 0;
    if (inside.z >= size().y) inside.z = 0;
    return inside;
}

ivec3 HexGrid::cell_at(vec3 position) const {
    return wrap(detail::hex::cell_containing(detail::hex::sanitize_position(*this, position)));
}

vec3 HexGrid::center(ivec3 cell) const {
    const glm::dvec2 middle = detail::hex::column_center(wrap(cell));
    return glm::dvec3(middle.x, cell.y + 0.5, middle.y);
}

int HexGrid::distance(ivec3 from, ivec3 to) const {
    const ivec3 start = wrap(from);
    const ivec3 end = wrap(to);
    int fewest = INT_MAX;
    for (const int laps_x : {-1, 0, 1}) {
        for (const int laps_z : {-1, 0, 1}) {
            fewest = std::min(fewest, detail::hex::steps_between(start.z, end.x - start.x + laps_x * cells().x,
                                                                 end.z - start.z + laps_z * cells().y));
        }
    }
    return static_cast<int>(std::min<std::int64_t>(fewest + std::abs(std::int64_t{to.y} - from.y), INT_MAX));
}

vec3 HexGrid::offset(vec3 from, vec3 to) const {
    const glm::dvec3 away = glm::dvec3(to) - glm::dvec3(from);
    return glm::dvec3(std::remainder(away.x, size().x), away.y, std::remainder(away.z, size().y));
}

vec3 HexGrid::normal(HexSide side) {
    if (side >= HexSide::up) return step(0, side);
    const glm::dvec2 out = detail::hex::side_normals[static_cast<int>(side)];
    return glm::dvec3(out.x, 0, out.y);
}

}  // namespace shoal
