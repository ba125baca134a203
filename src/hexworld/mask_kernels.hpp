#pragma once

#include "hexworld/change.hpp"
#include "hexworld/mesh.hpp"

namespace shoal::detail::hex {

/// A section's columns with a margin of one from the chunks round it, row by row.
inline constexpr int plane_side = Section::side + 2;
inline constexpr int plane_size = plane_side * plane_side;

/// For each of those columns, a bit for each layer.
using Plane = std::array<std::uint16_t, plane_size>;

/// Marks the blocks of these kinds.
void mark_kinds(SimdTarget simd, const Surroundings& around, int section, KindSet kinds, Plane& plane);

/// For each of a section's own columns, a bit for each layer.
using ColumnMarks = std::array<std::uint16_t, std::size_t{Section::side} * Section::side>;

void mark_deep_water(SimdTarget simd, const Section& section, ColumnMarks& marks);

Change compare(SimdTarget simd, const Section& before, const Section& after);

KindSet kinds_in(SimdTarget simd, const Section& section);

}  // namespace shoal::detail::hex
