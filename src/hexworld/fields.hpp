#pragma once

#include <shoal/hexworld/block.hpp>

// The bits of a block, for code that works on many at once.
namespace shoal::detail::hex {

inline constexpr int pressure_shift = 6;
inline constexpr int heat_shift = 16;
inline constexpr int amount_shift = 24;

inline constexpr std::uint32_t kind_bits = 0x3f;
inline constexpr std::uint32_t pressure_bits = 0x7c0;
inline constexpr std::uint32_t constituent_bits = 0xf800;
inline constexpr std::uint32_t heat_bits = 0xff0000;
inline constexpr std::uint32_t amount_bits = 0xff000000;
/// What a block is, and what it holds.
inline constexpr std::uint32_t identity_bits = kind_bits | constituent_bits;

/// The temperature as it is stored, in half degrees.
constexpr int heat_of(Block block) { return static_cast<int>(block.bits >> heat_shift & 255); }
constexpr int heat_at(float celsius) { return heat_of(Block().with_celsius(celsius)); }

constexpr int water_in(Block block) { return block.constituent() == BlockKind::water ? block.amount() : 0; }

/// Whether it is of one of these kinds, and its constituent is water.
constexpr bool is_wet(Block block, KindSet kinds) {
    return kinds.has(block.kind()) && block.constituent() == BlockKind::water;
}

inline constexpr KindSet gases{BlockKind::air, BlockKind::fog, BlockKind::cloud};
inline constexpr KindSet liquids{BlockKind::water, BlockKind::rain};
inline constexpr KindSet soils{BlockKind::soil, BlockKind::grass};

/// Water with this much or more passes pressure on.
inline constexpr int deep_water = 192;

/// These kinds are drawn by the upper five bits of their amount.
inline constexpr KindSet gauged{BlockKind::water, BlockKind::fog, BlockKind::cloud, BlockKind::rain};
inline constexpr std::uint32_t gauge_bits = 0xf8000000;

}  // namespace shoal::detail::hex
