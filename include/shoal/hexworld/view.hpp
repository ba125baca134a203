#pragma once

#include <shoal/hexworld/block.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

/// A field that blocks can be coloured by, as a heat map: degrees Celsius, the amount of water, or metres of water
/// overhead.
enum class BlockOverlay : std::uint8_t { none, temperature, moisture, pressure };
SHOAL_REFLECT_ENUM(BlockOverlay, none, temperature, moisture, pressure);

/// Singleton: how blocks are shown. Any change has every chunk meshed again.
struct BlockView {
    static constexpr bool shoal_transient = true;

    BlockOverlay overlay = BlockOverlay::none;
    /// The values at the two ends of the overlay's colour scale.
    float low = 0;
    float high = 32;

    /// Shows a cross-section: only `cut_size` cells from `cut_corner` on, once, and open at the sides. Those cells need
    /// not be in the first lap of the world. Temperature and moisture then also colour the air of their last row.
    bool cut_away = false;
    ivec3 cut_corner{0};
    ivec3 cut_size{0};

    /// The colour at a place on the overlay's scale, from 0 to 1.
    static vec3 color(float place);

    friend bool operator==(const BlockView&, const BlockView&) = default;
};
SHOAL_REFLECT(BlockView, overlay, low, high, cut_away, cut_corner, cut_size);

}  // namespace shoal
