#pragma once

#include <shoal/hexworld/nature.hpp>

#include "hexworld/fairies/site.hpp"
#include "hexworld/fields.hpp"

namespace shoal::detail::hex {

/// Nature in whole numbers. Heat is as blocks store it, and a chance is out of 65,536.
struct Climate {
    explicit Climate(const Nature& nature);

    /// Of open air, by layer.
    std::array<std::uint8_t, HexGrid::layers> air{};
    int cloud_heat;
    /// For each half degree over freezing, out of 65,536.
    int evaporation;
    int lift;
    int rain;
    int growth;
    /// What the sun adds now to the heat that the ground tends to.
    int warmth = 0;
};

/// One turn of a fairy.
struct Turn {
    /// For a column of the world whose x is a multiple of 4, and the next three: 16 bits each, from the lowest.
    std::uint64_t dice(int x, int z) const { return mix_bits(salt + static_cast<unsigned>(z << 12 | x)); }

    const Climate& climate;
    /// How many it has had.
    std::uint64_t number;
    std::uint64_t salt;
    HexSide side;
};

enum class NatureRule : std::uint8_t { sun, heat, rise, mix, condense, freeze, fall, spread, sand, grass };

/// Writes what the section becomes. Returns whether another turn might change the same blocks, though this did not.
bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Site& site, Block* out);

}  // namespace shoal::detail::hex
