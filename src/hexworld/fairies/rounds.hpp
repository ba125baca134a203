#pragma once

#include "hexworld/fairies/nature_kernels.hpp"

namespace shoal::detail::hex {

/// When one of Shoal's fairies comes, and what it looks at.
struct Round {
    /// As the timeline has it.
    std::string_view name;
    int Nature::* every;
    /// How far into that period its turn is, in 48ths, so that the fairies share out the steps.
    int phase;
    /// It changes no section that lacks these, and has none of them within `reach`.
    KindSet visits;
    /// The bits of a block that it goes by.
    std::uint32_t reads;
    /// How far it looks sideways, and up and down.
    ivec2 reach;
    /// Levelling has none.
    std::optional<NatureRule> rule;
    HexSide side = HexSide::up;
};

/// In the order of their turns within a step.
inline constexpr auto nature_rounds = [] {
    using enum BlockKind;
    constexpr std::uint32_t warmth = kind_bits | heat_bits;
    constexpr std::uint32_t wetness = identity_bits | amount_bits;
    constexpr std::uint32_t both = warmth | wetness;
    const auto mixing = [](int side) {
        return Round{"fairies.mix", &Nature::mix_every, 8 * side + 2,        gases | soils, both,
                     {1, 0},        NatureRule::mix,    HexGrid::sides[side]};
    };
    return std::to_array<Round>({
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

constexpr bool is_due(const Round& round, const Nature& nature, std::uint64_t age) {
    const int every = nature.*round.every;
    return every > 0 && std::cmp_equal(age % every, every * round.phase / 48);
}

/// What all the dice of a fairy's turn follow from.
constexpr std::uint64_t salt_of(std::uint64_t seed, std::string_view fairy, std::uint64_t age) {
    return Hasher().add(seed).add(fairy).add(age).value();
}

int warmth_at(const Nature& nature, std::uint64_t age);

}  // namespace shoal::detail::hex
