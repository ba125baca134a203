#pragma once

#include <shoal/math/vector.hpp>

#include <array>
#include <cstdint>

namespace shoal {

/// The eight faces of a block, and so the directions to its neighbours. East is +x, and south is +z.
enum class HexSide : std::uint8_t { east, south_east, south_west, west, north_west, north_east, up, down };
SHOAL_REFLECT_ENUM(HexSide, east, south_east, south_west, west, north_west, north_east, up, down);

/// The hexagonal grid of a world, which wraps in x and z (a torus). A *cell* is the place of one block, in odd-row
/// offset coordinates: its column (x), layer (y) and row (z).
///
/// A block is a hexagonal prism with sides of 1 m. Odd rows lie half a block further east, and layer y reaches from y
/// to y + 1 metres. Every member takes any cell or position, and gives cells and positions that are wrapped. Unwrapped
/// coordinates repeat the world in *laps*.
struct HexGrid {
    static constexpr int chunk_side = 16;
    static constexpr int layers = 256;
    /// The sections of a chunk, each of 16 layers.
    static constexpr int sections = layers / chunk_side;
    static constexpr int max_chunks = 256;
    /// Metres from column to column, and from row to row.
    static constexpr double column_step = 1.7320508075688772;
    static constexpr double row_step = 1.5;
    static constexpr std::array<HexSide, 8> sides{HexSide::east, HexSide::south_east, HexSide::south_west,
                                                  HexSide::west, HexSide::north_west, HexSide::north_east,
                                                  HexSide::up,   HexSide::down};

    /// The world's size in chunks along x and z, each from 1 to 256.
    ivec2 chunks{max_chunks};

    /// The world's size in columns and rows.
    ivec2 cells() const { return chunks * chunk_side; }
    /// The world's size in metres along x and z.
    glm::dvec2 size() const { return glm::dvec2(cells()) * glm::dvec2(column_step, row_step); }

    ivec3 wrap(ivec3 cell) const { return {wrapped(cell.x, cells().x), cell.y, wrapped(cell.z, cells().y)}; }
    vec3 wrap(vec3 position) const;
    ivec2 wrap_chunk(ivec2 chunk) const { return {wrapped(chunk.x, chunks.x), wrapped(chunk.y, chunks.y)}; }

    ivec2 chunk_of(ivec3 cell) const { return ivec2(wrap(cell).x, wrap(cell).z) / chunk_side; }

    int chunk_count() const { return chunks.x * chunks.y; }
    /// A chunk's index, counted row by row from 0 up to `chunk_count()`. It is the same in every lap of the world.
    int chunk_index(ivec2 chunk) const {
        const ivec2 inside = wrap_chunk(chunk);
        return inside.y * chunks.x + inside.x;
    }
    /// The wrapped chunk that has this `chunk_index`.
    ivec2 chunk_at_index(int index) const { return {index % chunks.x, index / chunks.x}; }

    /// The cell that contains a position. A coordinate that is not finite counts as 0.
    ivec3 cell_at(vec3 position) const;
    vec3 center(ivec3 cell) const;

    ivec3 neighbor(ivec3 cell, HexSide side) const { return wrap(wrap(cell) + step(cell.z, side)); }
    /// The hex distance between two cells: the fewest steps from neighbour to neighbour.
    int distance(ivec3 from, ivec3 to) const;
    /// The shortest way from one position to another, which may cross the seam.
    vec3 offset(vec3 from, vec3 to) const;

    /// The offset from a cell in this row to its neighbour on that side.
    static constexpr ivec3 step(int row, HexSide side) {
        const ivec3 way = even_steps[static_cast<int>(side) & 7];
        return {way.x + (row & way.z & 1), way.y, way.z};
    }

    static constexpr HexSide opposite(HexSide side) {
        const int number = static_cast<int>(side);
        return static_cast<HexSide>(number < 6 ? (number + 3) % 6 : number ^ 1);
    }

    /// The outward unit normal of a block's face.
    static vec3 normal(HexSide side);

    friend bool operator==(const HexGrid&, const HexGrid&) = default;

private:
    /// The offset to each side from an even row.
    static constexpr ivec3 even_steps[8] = {{1, 0, 0},   {0, 0, 1},  {-1, 0, 1}, {-1, 0, 0},
                                            {-1, 0, -1}, {0, 0, -1}, {0, 1, 0},  {0, -1, 0}};

    static constexpr int wrapped(int value, int count) {
        return value >= 0 && value < count ? value : (value % count + count) % count;
    }
};

}  // namespace shoal
