#pragma once

#include <shoal/hexworld/nature.hpp>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/fairies/stencil.hpp"

namespace shoal::detail::hex {

/// The rates of Nature in fixed point. Temperatures are in the half degrees that blocks store, and chances are out of
/// 65,536.
struct FixedPointRates {
    explicit FixedPointRates(const Nature& nature);

    /// The temperature that open air tends to, for each layer.
    std::array<std::uint8_t, HexGrid::layers> air{};
    /// The temperature at and under which rising water gathers into cloud.
    int cloud_heat;
    /// The water that evaporates in a turn for each half degree over freezing, in 65,536ths.
    int evaporation;
    int lift;
    int rain;
    int growth;
    /// How far over the air's temperature the sun now takes the ground, in half degrees. It is negative at night.
    int warmth = 0;
};

/// The inputs of one turn of a built-in fairy: one application of its rule to all awake sections.
struct Turn {
    /// Counter-based random bits for the four columns from `x` on, which must be a multiple of 4. Each column gets 16
    /// bits, and the first gets the lowest.
    std::uint64_t random_bits(int x, int z) const { return mix_bits(salt + static_cast<unsigned>(z << 12 | x)); }

    const FixedPointRates& rates;
    /// How many turns this fairy has had before.
    std::uint64_t number;
    /// The seed of this turn's random numbers, from `salt_of`.
    std::uint64_t salt;
    /// The direction in which the mixing rule moves water in this turn.
    HexSide side;
};

/// The built-in cellular automaton rules, each of which is a SIMD kernel.
enum class NatureRule : std::uint8_t { sun, heat, rise, mix, condense, freeze, fall, spread, sand, grass };

/// Applies a rule to one section, and makes a patch of what changes. Returns whether the section must stay awake even
/// if nothing changed, because chance or rounding may change it in a later turn.
bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Stencil& stencil, SectionPatch& patch);

}  // namespace shoal::detail::hex
