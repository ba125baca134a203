#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/hexworld/grid.hpp>

#include <algorithm>

namespace shoal::detail::hex {

/// Tileable gradient (Perlin) noise that repeats with the world, from about -1 to 1. It uses only +, - and *, in a
/// fixed order, so it has the same bits everywhere.
class GradientNoise {
public:
    /// `wavelength` is in metres, and is adjusted so that a whole number of waves fits the world. In a world smaller
    /// than one wave the amplitude shrinks, so that slopes are no steeper than in a large one.
    GradientNoise(const HexGrid& grid, std::uint64_t key, double wavelength)
        : key_(key),
          half_columns_(2 * grid.cells().x),
          rows_(grid.cells().y),
          waves_(glm::max(ivec2(grid.size() / wavelength + 0.5), 1)),
          amplitude_(static_cast<float>(std::min({grid.size().x / wavelength, grid.size().y / wavelength, 1.0}))) {}

    /// The 2D noise at a wrapped cell's column.
    float at(ivec3 cell) const { return slice(square_of(cell), 0); }

    /// The 3D noise at a wrapped cell, with a vertical wavelength of `height` layers.
    float at(ivec3 cell, int height) const {
        const LatticeSquare square = square_of(cell);
        const int under = cell.y / height;
        const float up = static_cast<float>(cell.y % height) / static_cast<float>(height);
        return lerp(slice(square, under), slice(square, under + 1), smoothstep(up));
    }

    static float lerp(float from, float to, float t) { return from + (to - from) * t; }
    static float smoothstep(float t) { return t * t * (3 - 2 * t); }

private:
    /// The square of the noise lattice that holds a column, and the column's place in it, from 0 to 1.
    struct LatticeSquare {
        ivec2 low;
        ivec2 high;
        vec2 within;
    };

    LatticeSquare square_of(ivec3 cell) const {
        const ivec2 whole(half_columns_, rows_);
        const ivec2 scaled = ivec2(2 * cell.x + (cell.z & 1), cell.z) * waves_;
        const ivec2 low = scaled / whole;
        return {low,
                {low.x + 1 == waves_.x ? 0 : low.x + 1, low.y + 1 == waves_.y ? 0 : low.y + 1},
                vec2(scaled - low * whole) / vec2(whole)};
    }

    /// The 2D noise of one horizontal slice. Slices with different numbers are independent.
    float slice(const LatticeSquare& square, int number) const {
        const auto corner = [&](int x, int z, float away_x, float away_z) {
            const std::uint64_t place = static_cast<std::uint64_t>(number) << 32 | static_cast<unsigned>(z << 16 | x);
            const std::uint64_t bits = mix_bits(key_ + place * 0x9e3779b97f4a7c15);
            const auto part = [&](int shift) { return static_cast<float>(bits >> shift & 1023) / 511.5F - 1; };
            // The third term adds value noise. Gradient noise alone is zero at each lattice point, which would show as
            // a grid.
            return 1.6F * (part(0) * away_x + part(10) * away_z) + 0.45F * part(20);
        };
        const auto [x, z] = std::pair(square.within.x, square.within.y);
        const auto row = [&](int at, float away) {
            return lerp(corner(square.low.x, at, x, away), corner(square.high.x, at, x - 1, away), smoothstep(x));
        };
        return amplitude_ * lerp(row(square.low.y, z), row(square.high.y, z - 1), smoothstep(z));
    }

    std::uint64_t key_;
    /// The world's width in half columns, since odd rows are shifted by half a column.
    int half_columns_;
    int rows_;
    ivec2 waves_;
    float amplitude_;
};

}  // namespace shoal::detail::hex
