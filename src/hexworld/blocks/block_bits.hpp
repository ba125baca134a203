#pragma once

#include <shoal/hexworld/block.hpp>

// The masks and shifts of a Block's bit fields, and sets of kinds, for code that works on many blocks at once.
namespace shoal::detail::hex {

inline constexpr int pressure_shift = 6;
inline constexpr int heat_shift = 16;
inline constexpr int amount_shift = 24;

inline constexpr std::uint32_t kind_bits = 0x3f;
inline constexpr std::uint32_t pressure_bits = 0x7c0;
inline constexpr std::uint32_t constituent_bits = 0xf800;
inline constexpr std::uint32_t heat_bits = 0xff0000;
inline constexpr std::uint32_t amount_bits = 0xff000000;
/// The mask of a block's kind and of the kind of its constituent.
inline constexpr std::uint32_t identity_bits = kind_bits | constituent_bits;

/// A block's temperature as it is stored: in half degrees above -40 Celsius.
constexpr int heat_of(Block block) { return static_cast<int>(block.bits >> heat_shift & 255); }
/// Converts degrees Celsius to the half degrees that blocks store.
constexpr int heat_at(float celsius) { return heat_of(Block().with_celsius(celsius)); }

/// The amount of water that a block holds, which is 0 if its constituent is anything else.
constexpr int water_in(Block block) { return block.constituent() == BlockKind::water ? block.amount() : 0; }

/// Whether a block is of one of these kinds, and its constituent is water.
constexpr bool is_wet(Block block, KindSet kinds) {
    return kinds.has(block.kind()) && block.constituent() == BlockKind::water;
}

inline constexpr KindSet gases{BlockKind::air, BlockKind::fog, BlockKind::cloud};
inline constexpr KindSet liquids{BlockKind::water, BlockKind::rain};
inline constexpr KindSet soils{BlockKind::soil, BlockKind::grass};

/// The least amount at which a block of water passes pressure on, and so counts as deep.
inline constexpr int deep_water = 192;

/// The kinds that are drawn with a fill level, which is the upper five bits of their amount.
inline constexpr KindSet partly_filled_kinds{BlockKind::water, BlockKind::fog, BlockKind::cloud, BlockKind::rain};
inline constexpr std::uint32_t fill_level_bits = 0xf8000000;

}  // namespace shoal::detail::hex
