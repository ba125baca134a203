#pragma once

#include <shoal/simd/target.hpp>

#include "hexworld/blocks/chunk.hpp"
#include "hexworld/blocks/section_diff.hpp"
#include "hexworld/blocks/section_patch.hpp"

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

/// Sets the bit of each block whose kind is in `kinds`.
void mask_kinds(SimdTarget simd, const Section& section, KindSet kinds, ColumnMasks& masks);

/// Sets the bit of each block of water in `groups` that holds at least `deep_water`, and clears all others. Returns the
/// groups that have such a block.
GroupSet mask_deep_water(SimdTarget simd, const Section& section, GroupSet groups, ColumnMasks& masks);

/// Finds how two states of a section differ.
SectionDiff compare(SimdTarget simd, const Section& before, const Section& after);
/// Finds how a patch would change a section.
SectionDiff compare(SimdTarget simd, const Section& section, const SectionPatch& patch);

/// Writes a patch into a section.
void apply(SimdTarget simd, const SectionPatch& patch, Section& section);

/// What a section is made of. It changes only when the kind of a block does.
struct SectionSummary {
    /// The kinds of which the section has at least one block.
    KindSet kinds;
    /// The groups that have a block of water or rain: anywhere, in their first column, and in their last.
    GroupSet liquid = 0;
    GroupSet liquid_in_west = 0;
    GroupSet liquid_in_east = 0;
};

SectionSummary summarize(SimdTarget simd, const Section& section);

}  // namespace shoal::detail::hex
