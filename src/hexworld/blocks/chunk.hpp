#pragma once

#include <shoal/hexworld/terrain.hpp>

#include <array>
#include <cstdint>

namespace shoal::detail::hex {

inline constexpr int section_count = HexGrid::sections;

/// A set of one chunk's sections. Bit 0 stands for the lowest.
using SectionSet = std::uint16_t;
inline constexpr SectionSet all_sections = 0xffff;

/// The blocks of a chunk and of the eight chunks round it.
struct ChunkNeighborhood {
    /// The chunk coordinates of the middle chunk.
    ivec2 place{0};
    /// The three by three chunks, row by row, so that the middle one is at index 4.
    std::array<const Sections*, 9> chunks{};
};

}  // namespace shoal::detail::hex
