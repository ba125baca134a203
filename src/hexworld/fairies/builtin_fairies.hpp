#pragma once

#include "hexworld/fairies/nature_kernels.hpp"

namespace shoal::detail::hex {

/// The schedule of one of Shoal's own fairies, and what its rule reads.
struct BuiltinFairy {
    /// The fairy's name on the timeline, which also seeds its random numbers.
    std::string_view name;
    /// The field of Nature that holds the fairy's period, in steps.
    int Nature::* every;
    /// How far into its period the fairy's turn comes, in 48ths, so that the fairies' work is spread over the steps.
    int phase;
    /// The kinds that the rule acts on. A section with none of them, in itself or within `reach`, is skipped.
    KindSet visits;
    /// The kinds that the rule can change. A section with none of them is skipped too.
    KindSet changes;
    /// The bits of a block that the rule reads. Only a change to these wakes a section for this fairy.
    std::uint32_t reads;
    /// How many blocks away the rule reads: sideways (x), and up and down (y).
    ivec2 reach;
    /// The fairy's SIMD kernel. Levelling has none, since the WaterLeveller does it.
    std::optional<NatureRule> rule;
    /// The direction in which a mixing fairy moves water.
    HexSide side = HexSide::up;
};

/// Shoal's own fairies, in the order of their turns within a step.
inline constexpr auto builtin_fairies = [] {
    using enum BlockKind;
    constexpr std::uint32_t warmth = kind_bits | heat_bits;
    constexpr std::uint32_t wetness = identity_bits | amount_bits;
    constexpr std::uint32_t both = warmth | wetness;
    constexpr KindSet any = KindSet::all();
    constexpr KindSet fluids = gases | liquids;
    constexpr KindSet vapors = gases | KindSet{water};
    constexpr KindSet phases{water, ice, snow};
    KindSet conductors;
    conductors.bits = ~KindSet{glass, bedrock}.bits;
    constexpr ivec2 alone(0, 0);
    constexpr ivec2 sideways(1, 0);
    constexpr ivec2 upright(0, 1);
    const auto mixing = [&](int side) {
        return BuiltinFairy{"fairies.mix", &Nature::mix_every, 8 * side + 2,    gases | soils,       vapors | soils,
                            both,          sideways,           NatureRule::mix, HexGrid::sides[side]};
    };
    return std::to_array<BuiltinFairy>({
        {"fairies.sun", &Nature::sun_every, 6, any, conductors, warmth, alone, NatureRule::sun},
        {"fairies.heat", &Nature::heat_every, 0, any, conductors, warmth, {1, 1}, NatureRule::heat},
        {"fairies.rise", &Nature::rise_every, 36, gases, vapors | soils, both, upright, NatureRule::rise},
        mixing(0),
        mixing(1),
        mixing(2),
        mixing(3),
        mixing(4),
        mixing(5),
        {"fairies.condense", &Nature::condense_every, 12, vapors, vapors, both | pressure_bits, upright,
         NatureRule::condense},
        {"fairies.freeze", &Nature::freeze_every, 27, phases, phases, identity_bits | heat_bits, alone,
         NatureRule::freeze},
        {"fairies.spread", &Nature::spread_every, 24, {water}, fluids, wetness, sideways, NatureRule::spread},
        {"fairies.fall", &Nature::fall_every, 24, liquids, fluids | soils | KindSet{snow}, both | pressure_bits,
         upright, NatureRule::fall},
        {"fairies.level", &Nature::level_every, 30, {water}, fluids, wetness | pressure_bits, alone, {}},
        {"fairies.sand", &Nature::sand_every, 12, {sand}, fluids | KindSet{sand}, kind_bits, upright, NatureRule::sand},
        {"fairies.grass", &Nature::grass_every, 10, soils, soils, both, upright, NatureRule::grass},
    });
}();

/// Whether a built-in fairy has a turn in the step that starts at this age of the world.
constexpr bool is_due(const BuiltinFairy& builtin, const Nature& nature, std::uint64_t age) {
    const int every = nature.*builtin.every;
    return every > 0 && std::cmp_equal(age % every, every * builtin.phase / 48);
}

/// The seed of all random numbers in one turn of a fairy.
constexpr std::uint64_t salt_of(std::uint64_t seed, std::string_view fairy, std::uint64_t age) {
    return Hasher().add(seed).add(fairy).add(age).value();
}

/// The value of `FixedPointRates::warmth` at this age of the world.
int warmth_at(const Nature& nature, std::uint64_t age);

}  // namespace shoal::detail::hex
