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
    const auto mixing = [](int side) {
        return BuiltinFairy{"fairies.mix", &Nature::mix_every, 8 * side + 2,        gases | soils, both,
                            {1, 0},        NatureRule::mix,    HexGrid::sides[side]};
    };
    return std::to_array<BuiltinFairy>({
        {"fairies.sun", &Nature::sun_every, 6, KindSet::all(), warmth, {0, 0}, NatureRule::sun},
        {"fairies.heat", &Nature::heat_every, 0, KindSet::all(), warmth, {1, 1}, NatureRule::heat},
        {"fairies.rise", &Nature::rise_every, 36, gases, both, {0, 1}, NatureRule::rise},
        mixing(0),
        mixing(1),
        mixing(2),
        mixing(3),
        mixing(4),
        mixing(5),
        {"fairies.condense",
         &Nature::condense_every,
         12,
         gases | KindSet{water},
         both | pressure_bits,
         {0, 1},
         NatureRule::condense},
        {"fairies.freeze",
         &Nature::freeze_every,
         27,
         {water, ice, snow},
         identity_bits | heat_bits,
         {0, 0},
         NatureRule::freeze},
        {"fairies.spread", &Nature::spread_every, 24, {water}, wetness, {1, 0}, NatureRule::spread},
        {"fairies.fall", &Nature::fall_every, 24, liquids, both | pressure_bits, {0, 1}, NatureRule::fall},
        {"fairies.level", &Nature::level_every, 30, {water}, wetness | pressure_bits, {0, 0}, {}},
        {"fairies.sand", &Nature::sand_every, 12, {sand}, kind_bits, {0, 1}, NatureRule::sand},
        {"fairies.grass", &Nature::grass_every, 10, soils, both, {0, 1}, NatureRule::grass},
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
