#pragma once

#include <shoal/hexworld/detail/section.hpp>

// The parts of a section that a kernel can skip: its planes, and its groups of columns.
namespace shoal::detail::hex {

/// A set of a section's planes. Bit 0 stands for the lowest byte of each block.
using PlaneSet = unsigned;
inline constexpr PlaneSet all_planes = (1U << Section::planes) - 1;

/// The planes that hold any of these bits of a block.
constexpr PlaneSet planes_of(std::uint32_t bits) {
    PlaneSet planes = 0;
    for (int plane = 0; plane < Section::planes; ++plane) planes |= PlaneSet{(bits >> 8 * plane & 255) != 0} << plane;
    return planes;
}

/// The blocks in a *group*: four columns of a row, which fill one cache line of each plane.
inline constexpr int group_size = 4 * Section::side;
inline constexpr int row_size = Section::side * Section::side;
inline constexpr int groups_per_row = row_size / group_size;

/// A set of a section's 64 groups, in the order of `Section::index`.
using GroupSet = std::uint64_t;
inline constexpr GroupSet all_groups = ~GroupSet{0};
/// The first group of each row, and the last.
inline constexpr GroupSet westmost_groups = 0x1111111111111111;
inline constexpr GroupSet eastmost_groups = westmost_groups << (groups_per_row - 1);

/// The group of the block with this index.
constexpr GroupSet group_of(int index) { return GroupSet{1} << index / group_size; }

}  // namespace shoal::detail::hex
