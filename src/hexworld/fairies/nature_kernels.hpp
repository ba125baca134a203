#pragma once

#include <shoal/hexworld/nature.hpp>

#include "hexworld/fairies/patch.hpp"
#include "hexworld/fields.hpp"

namespace shoal::detail::hex {

/// The sun and the night reach through these.
inline constexpr KindSet clear_kinds = gases | KindSet{BlockKind::rain, BlockKind::glass};

/// Nature in whole numbers. Heat is as blocks store it, and a chance is out of 65,536.
struct Climate {
    explicit Climate(const Nature& nature);

    /// Of open air, by layer.
    std::array<int, HexGrid::layers> air{};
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
    /// From 0 to 65,535, for a column of the world.
    int dice(int x, int z) const { return static_cast<int>(mix_bits(salt + static_cast<unsigned>(z << 12 | x)) >> 48); }

    const Climate& climate;
    /// How many it has had.
    std::uint64_t number;
    std::uint64_t salt;
    HexSide side;
};

enum class NatureRule : std::uint8_t { sun, heat, rise, mix, condense, freeze, fall, spread, sand, grass };

/// Writes what the section becomes. Returns whether another turn might change the same blocks, though this did not.
bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Patch& patch, Block* out);

}  // namespace shoal::detail::hex
