#pragma once

#include <shoal/hexworld/terrain.hpp>

namespace shoal::detail::hex {

/// What stands wherever the fairies do not go. No rule moves anything into it or out of it.
inline constexpr Block wall = Block::of(BlockKind::bedrock);

/// A copy of one section with a margin of the blocks round it, so that a neighbour is always a fixed step away. Cells
/// count from the section's corner.
struct Patch {
    static constexpr int margin = 2;
    static constexpr int side = Section::side + 2 * margin;
    static constexpr int volume = side * side * side;

    static constexpr int index(int x, int y, int z) { return ((z + margin) * side + x + margin) * side + y + margin; }

    /// To each neighbour, from an even and an odd row.
    static constexpr auto steps = [] {
        std::array<std::array<int, 8>, 2> all{};
        for (int i = 0; i < 16; ++i) {
            const ivec3 step = HexGrid::step(i / 8, HexGrid::sides[i % 8]);
            all[i / 8][i % 8] = (step.z * side + step.x) * side + step.y;
        }
        return all;
    }();

    /// The chunks are one and the eight round it, row by row, or null for walls. It fills so much of the margin
    /// sideways (x) and up and down (y).
    void gather(const std::array<const Sections*, 9>& chunks, int section, ivec2 reach);

    /// Finds the `sky` under these sections, from the highest, which may leave out those that are all `clear`.
    void look_up(std::span<const Section* const> overhead, KindSet clear);

    Block operator[](int at) const { return {bits[at]}; }

    /// The world's cell at the section's corner.
    ivec3 corner;
    /// Not Blocks, which would all be zeroed first.
    std::uint32_t bits[volume];
    /// For each column, the highest layer that is not clear: -1 if there is none, and 16 if it is overhead.
    int sky[Section::side * Section::side];
};

}  // namespace shoal::detail::hex
