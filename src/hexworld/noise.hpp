#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/hexworld/grid.hpp>

#include <algorithm>

namespace shoal::detail::hex {

/// Smooth gradient noise that repeats with the world, from about -1 to 1. It uses only +, - and *, in a fixed order, so
/// it has the same bits everywhere.
class Noise {
public:
    /// A whole number of waves must fit, so their length in metres is only near the one asked for. In a world that is
    /// smaller than one wave it is fainter, so that its slopes stay as they were.
    Noise(const HexGrid& grid, std::uint64_t key, double wavelength)
        : key_(key),
          halves_(2 * grid.cells().x),
          rows_(grid.cells().y),
          waves_(glm::max(ivec2(grid.size() / wavelength + 0.5), 1)),
          strength_(static_cast<float>(std::min({grid.size().x / wavelength, grid.size().y / wavelength, 1.0}))) {}

    /// For a wrapped cell.
    float at(ivec3 cell) const { return sheet(spot_of(cell), 0); }

    /// Noise that changes with the layer too, with a wave in every `height` of them.
    float at(ivec3 cell, int height) const {
        const Spot spot = spot_of(cell);
        const int under = cell.y / height;
        const float up = static_cast<float>(cell.y % height) / static_cast<float>(height);
        return blend(sheet(spot, under), sheet(spot, under + 1), eased(up));
    }

    static float blend(float from, float to, float share) { return from + (to - from) * share; }
    static float eased(float share) { return share * share * (3 - 2 * share); }

private:
    struct Spot {
        ivec2 low;
        ivec2 high;
        vec2 within;
    };

    Spot spot_of(ivec3 cell) const {
        const ivec2 whole(halves_, rows_);
        const ivec2 scaled = ivec2(2 * cell.x + (cell.z & 1), cell.z) * waves_;
        const ivec2 low = scaled / whole;
        return {low,
                {low.x + 1 == waves_.x ? 0 : low.x + 1, low.y + 1 == waves_.y ? 0 : low.y + 1},
                vec2(scaled - low * whole) / vec2(whole)};
    }

    float sheet(const Spot& spot, int number) const {
        const auto corner = [&](int x, int z, float away_x, float away_z) {
            const std::uint64_t place = static_cast<std::uint64_t>(number) << 32 | static_cast<unsigned>(z << 16 | x);
            const std::uint64_t bits = mix_bits(key_ + place * 0x9e3779b97f4a7c15);
            const auto part = [&](int shift) { return static_cast<float>(bits >> shift & 1023) / 511.5F - 1; };
            // The third part lifts the corner off zero, where a grid would otherwise show.
            return 1.6F * (part(0) * away_x + part(10) * away_z) + 0.45F * part(20);
        };
        const auto [x, z] = std::pair(spot.within.x, spot.within.y);
        const auto row = [&](int at, float away) {
            return blend(corner(spot.low.x, at, x, away), corner(spot.high.x, at, x - 1, away), eased(x));
        };
        return strength_ * blend(row(spot.low.y, z), row(spot.high.y, z - 1), eased(z));
    }

    std::uint64_t key_;
    int halves_;
    int rows_;
    ivec2 waves_;
    float strength_;
};

}  // namespace shoal::detail::hex
