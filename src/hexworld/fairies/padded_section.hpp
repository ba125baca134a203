#pragma once

#include <cstring>

#include "hexworld/fairies/stencil.hpp"

namespace shoal::detail::hex {

/// A copy of one section with a halo (ghost cells) of the blocks round it, so that a neighbour is always at a fixed
/// offset. Cells count from the section's corner.
class PaddedSection {
public:
    static constexpr int margin = Stencil::reach;
    static constexpr int side = Section::side + 2 * margin;

    /// The index offsets from a block to its eight neighbours, for an even and an odd row.
    static constexpr auto steps = [] {
        std::array<std::array<int, 8>, 2> all{};
        for (int i = 0; i < 16; ++i) {
            const ivec3 step = HexGrid::step(i / 8, HexGrid::sides[i % 8]);
            all[i / 8][i % 8] = (step.z * side + step.x) * side + step.y;
        }
        return all;
    }();

    explicit PaddedSection(const Stencil& stencil) {
        for (int chunk = 0; chunk < 9; ++chunk) {
            copy<margin>({stencil, chunk, -1}, chunk, -margin);
            copy<Section::side>({stencil, chunk, 0}, chunk, 0);
            copy<margin>({stencil, chunk, 1}, chunk, Section::side);
        }
    }

    const std::uint32_t* at(ivec3 cell) const { return bits_ + index(cell); }
    Block operator[](ivec3 cell) const { return {*at(cell)}; }

private:
    static int index(ivec3 cell) { return ((cell.z + margin) * side + cell.x + margin) * side + cell.y + margin; }

    template <int layers>
    void copy(const Stencil::Columns& from, int chunk, int y) {
        constexpr int ends[] = {-margin, 0, Section::side, Section::side + margin};
        for (int z = ends[chunk / 3]; z < ends[chunk / 3 + 1]; ++z) {
            for (int x = ends[chunk % 3]; x < ends[chunk % 3 + 1]; ++x)
                std::memcpy(bits_ + index({x, y, z}), from.at(x, z) + (y & 15), layers * sizeof(Block));
        }
    }

    /// The blocks' bits. An array of Block would be zeroed first.
    std::uint32_t bits_[side * side * side];
};

}  // namespace shoal::detail::hex
