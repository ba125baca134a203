#pragma once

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
            copy<margin>(stencil.section(chunk, -1), chunk, -margin);
            copy<Section::side>(stencil.section(chunk, 0), chunk, 0);
            copy<margin>(stencil.section(chunk, 1), chunk, Section::side);
        }
    }

    const std::uint32_t* at(ivec3 cell) const { return bits_ + index(cell); }
    Block operator[](ivec3 cell) const { return {*at(cell)}; }

private:
    static int index(ivec3 cell) { return ((cell.z + margin) * side + cell.x + margin) * side + cell.y + margin; }

    /// Copies `layers` layers from `y` up, of the columns that one of the nine chunks gives.
    template <int layers>
    void copy(const Section& from, int chunk, int y) {
        constexpr int ends[] = {-margin, 0, Section::side, Section::side + margin};
        const std::uint8_t* const bytes = from.bytes();
        const Block first = from[0];
        for (int z = ends[chunk / 3]; z < ends[chunk / 3 + 1]; ++z) {
            for (int x = ends[chunk % 3]; x < ends[chunk % 3 + 1]; ++x) {
                std::uint32_t* const out = bits_ + index({x, y, z});
                if (bytes) {
                    interleave<layers>(bytes + Section::index(x & 15, y & 15, z & 15), out);
                } else {
                    std::fill_n(out, layers, first.bits);
                }
            }
        }
    }

    /// Puts `count` blocks together from their planes.
    template <int count>
    static void interleave(const std::uint8_t* __restrict low, std::uint32_t* __restrict out) {
        // GCC would unroll a whole column before it could vectorise it.
#pragma GCC unroll 4
        for (int i = 0; i < count; ++i) out[i] = Section::read(low, i).bits;
    }

    /// The blocks' bits. An array of Block would be zeroed first.
    std::uint32_t bits_[side * side * side];
};

}  // namespace shoal::detail::hex
