#pragma once

#include <shoal/simd/target.hpp>

#include "hexworld/blocks/chunk.hpp"
#include "hexworld/blocks/section_diff.hpp"

// SIMD kernels that scan a whole section, for the mesher, the chunk cache and the fairies.
namespace shoal::detail::hex {

/// The side of a padded section, in columns: its own 16 and a margin of one from the chunks round it.
inline constexpr int padded_side = Section::side + 2;
inline constexpr int padded_columns = padded_side * padded_side;

/// An occupancy bitmask for each column of a padded section, row by row. Bit y stands for layer y.
using PaddedMasks = std::array<std::uint16_t, padded_columns>;

/// Builds the occupancy masks of one section of the centre chunk of `around`, with a margin of one column: sets the bit
/// of each block whose kind is in `kinds`.
void mask_kinds(SimdTarget simd, const ChunkNeighborhood& around, int section, KindSet kinds, PaddedMasks& plane);

/// An occupancy bitmask for each of a section's own 256 columns, with no margin. Bit y stands for layer y.
using ColumnMasks = std::array<std::uint16_t, std::size_t{Section::side} * Section::side>;

/// Sets the bit of each block of water that holds at least `deep_water`.
void mask_deep_water(SimdTarget simd, const Section& section, ColumnMasks& masks);

/// Finds how two states of a section differ.
SectionDiff compare(SimdTarget simd, const Section& before, const Section& after);

/// The kinds of which a section has at least one block.
KindSet kinds_in(SimdTarget simd, const Section& section);

}  // namespace shoal::detail::hex
