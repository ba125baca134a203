#include "hexworld/meshing/mesher.hpp"

#include <algorithm>
#include <bit>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/blocks/section_kernels.hpp"

namespace shoal::detail::hex {
namespace {

/// PaddedMasks with one more layer from the section below, as bit 0, and from the one above, as bit 17.
using TallMasks = std::array<std::uint32_t, padded_columns>;

/// The index offsets from a column of a padded section to its six neighbours, for an even and an odd row.
constexpr auto neighbor_offsets = [] {
    std::array<std::array<int, 6>, 2> steps{};
    for (int odd = 0; odd < 2; ++odd) {
        for (int side = 0; side < 6; ++side) {
            const ivec3 step = HexGrid::step(odd, static_cast<HexSide>(side));
            steps[odd][side] = step.z * padded_side + step.x;
        }
    }
    return steps;
}();

/// The occupancy masks of some kinds in one chunk. Each section's are computed on first use, and cached.
class KindMasks {
public:
    KindMasks(const ChunkNeighborhood& around, KindSet kinds, const ViewFilter& filter, SimdTarget simd)
        : around_(around), kinds_(kinds), filter_(filter), simd_(simd) {}

    const PaddedMasks& of(int section) {
        PaddedMasks& plane = planes_[section + 1];
        if ((known_ >> (section + 1) & 1) != 0) return plane;
        known_ |= 1U << (section + 1);
        if (section < 0 || section == section_count) {
            plane.fill(section < 0 ? 0xffff : 0);  // Nothing is seen from under the world.
        } else {
            mask_kinds(simd_, around_, section, kinds_, plane);
            if (filter_.has_cut_away()) cut(section, plane);
        }
        return plane;
    }

    /// Joins a section's masks with the layers just under and over it. Returns whether any bit is clear, without which
    /// no face can show.
    bool with_vertical_margin(int section, TallMasks& tall) {
        const PaddedMasks& under = of(section - 1);
        const PaddedMasks& own = of(section);
        const PaddedMasks& over = of(section + 1);
        std::uint32_t everywhere = ~0U;
        for (int i = 0; i < padded_columns; ++i) {
            tall[i] = under[i] >> 15 | own[i] << 1 | (over[i] & 1) << 17;
            everywhere &= tall[i];
        }
        return everywhere != 0x3ffff;
    }

private:
    /// Clears the bits of the blocks that the cut-away hides.
    void cut(int section, PaddedMasks& plane) const {
        const ivec3 shown = filter_.cut_away_masks(ivec3(around_.place.x, section, around_.place.y) * Section::side);
        for (int i = 0; i < padded_columns; ++i)
            plane[i] &= static_cast<std::uint16_t>(
                (shown.x >> i % padded_side & shown.z >> i / padded_side & 1) != 0 ? shown.y >> 1 : 0);
    }

    const ChunkNeighborhood& around_;
    KindSet kinds_;
    const ViewFilter& filter_;
    SimdTarget simd_;
    std::uint32_t known_ = 0;
    std::array<PaddedMasks, section_count + 2> planes_;
};

/// Finds the faces of one section at a time, sixteen layers at once.
class Mesher {
public:
    Mesher(const ChunkNeighborhood& around, const BlockKinds& kinds, const ViewFilter& filter, SimdTarget simd)
        : around_(around), kinds_(kinds), filter_(filter), simd_(simd), opaque_(masks_of(kinds.opaque())) {}

    void mesh(int number, SectionMesh& out) {
        section_ = &(*around_.chunks[4])[number];
        corner_ = ivec3(around_.place.x, number, around_.place.y) * Section::side;
        const std::uint64_t present = summarize(simd_, *section_).kinds.bits;
        TallMasks occluders;
        if ((present & kinds_.opaque().bits) != 0 && opaque_.with_vertical_margin(number, occluders))
            add_faces<true>(opaque_.of(number), occluders);

        const std::uint64_t translucent = kinds_.translucent().bits & ~KindSet{BlockKind::rain}.bits;
        for (std::uint64_t left = present & translucent; left != 0; left &= left - 1) {
            const KindSet kind{static_cast<BlockKind>(std::countr_zero(left))};
            KindSet hiding = kinds_.opaque() | kind;
            hiding.bits |= translucent & (kind.bits - 1);
            KindMasks own = masks_of(kind);
            if (masks_of(hiding).with_vertical_margin(number, occluders)) add_faces<false>(own.of(number), occluders);
            if (kind.has(BlockKind::water)) add_surfaces(own.of(number), occluders);
        }
        if ((present & KindSet{BlockKind::rain}.bits) != 0) add_rain(masks_of({BlockKind::rain}).of(number));
        if (filter_.colors_air()) add_air();
        gather(out);
    }

private:
    using Groups = std::array<std::vector<BlockFace>, 16>;

    /// A column being meshed: its lowest cell, that block's index in the section, and the masks of the blocks that hide
    /// its faces in each of the six neighbouring columns.
    struct Column {
        ivec3 foot;
        int first_block;
        std::array<std::uint32_t, 6> beside;
    };

    KindMasks masks_of(KindSet kinds) const { return {around_, kinds, filter_, simd_}; }

    /// The block at a cell of the section or just outside it, counted from the section's corner.
    Block block_at(ivec3 cell) const {
        const int y = corner_.y + cell.y;
        if (y == HexGrid::layers) return Block::of(BlockKind::air);
        const Sections& chunk = *around_.chunks[4 + (cell.x >> 4) + 3 * (cell.z >> 4)];
        return chunk[y >> 4][Section::index(cell.x & 15, y & 15, cell.z & 15)];
    }

    /// A block's `BlockFace::shortfall`. Water with more water over it is drawn full.
    int shortfall_at(ivec3 cell) const {
        const Block block = block_at(cell);
        const int shortfall = partly_filled_kinds.has(block.kind()) ? 31 - block.amount() / 8 : 0;
        const bool is_submerged = shortfall > 0 && block.kind() == BlockKind::water &&
                                  block_at(cell + ivec3(0, 1, 0)).kind() == BlockKind::water;
        return is_submerged ? 0 : shortfall;
    }

    /// Calls `visit(cell)` for each set bit in the section's own columns, leaving out the margin.
    template <class F>
    static void each_set_bit(const PaddedMasks& masks, const F& visit) {
        for (int z = 0; z < Section::side; ++z) {
            for (int x = 0; x < Section::side; ++x) {
                for (unsigned left = masks[(z + 1) * padded_side + x + 1]; left != 0; left &= left - 1)
                    visit(ivec3(x, std::countr_zero(left), z));
            }
        }
    }

    /// Adds one translucent face that is not merged with any other.
    void add_single(ivec3 cell, int side, int shortfall, unsigned occlusion = 0) {
        const Block block = block_at(cell);
        groups_[8 + side].push_back(BlockFace::of(corner_ + cell, side, 1, block.kind(), occlusion)
                                        .with_shortfall(shortfall)
                                        .with_overlay_value(filter_.overlay_value(block)));
    }

    /// Adds the faces that water shows only because it is not full: its top under a roof, and the step up to higher
    /// water.
    void add_surfaces(PaddedMasks water, const TallMasks& occluders) {
        for (std::uint16_t& column : water) column &= static_cast<std::uint16_t>(~(column >> 1));
        each_set_bit(water, [&](ivec3 cell) {
            const int shortfall = block_at(cell).amount() < 248 ? shortfall_at(cell) : 0;
            if (shortfall == 0) return;
            const int at = (cell.z + 1) * padded_side + cell.x + 1;
            if ((occluders[at] >> (cell.y + 2) & 1) != 0) add_single(cell, static_cast<int>(HexSide::up), shortfall);
            for (int side = 0; side < 6; ++side) {
                const ivec3 next = cell + HexGrid::step(cell.z, static_cast<HexSide>(side));
                const bool is_shown = (occluders[at + neighbor_offsets[cell.z & 1][side]] >> (cell.y + 1) & 1) != 0;
                if (is_shown && block_at(next).kind() == BlockKind::water && shortfall_at(next) < shortfall)
                    add_single(cell, side, shortfall_at(next), 32 - shortfall);
            }
        });
    }

    void add_rain(const PaddedMasks& rain) {
        each_set_bit(rain, [&](ivec3 cell) {
            for (int side = 0; side < 6; ++side) add_single(cell, side, shortfall_at(cell));
        });
    }

    /// Adds faces for the air in the last row of a cut-away, so that the overlay can colour it.
    void add_air() {
        const int last_row = std::bit_width(static_cast<unsigned>(filter_.cut_away_masks(corner_).z)) - 2;
        if (last_row < 0 || last_row == Section::side) return;
        KindSet unseen;
        unseen.bits = ~(kinds_.opaque() | kinds_.translucent()).bits;
        each_set_bit(masks_of(unseen).of(corner_.y / Section::side), [&](ivec3 cell) {
            if (cell.z != last_row) return;
            for (const HexSide side : {HexSide::south_east, HexSide::south_west})
                add_single(cell, static_cast<int>(side), 0);
        });
    }

    template <bool opaque>
    void add_faces(const PaddedMasks& own, const TallMasks& occluders) {
        for (int z = 0; z < Section::side; ++z) {
            for (int x = 0; x < Section::side; ++x) {
                const int at = (z + 1) * padded_side + x + 1;
                const unsigned blocks = own[at];
                if (blocks == 0) continue;
                Column column{corner_ + ivec3(x, 0, z), Section::index(x, 0, z), {}};
                std::uint32_t walled = ~0U;
                for (int side = 0; side < 6; ++side)
                    walled &= column.beside[side] = occluders[at + neighbor_offsets[z & 1][side]];
                add_caps<opaque>(column, HexSide::up, blocks & ~(occluders[at] >> 2));
                add_caps<opaque>(column, HexSide::down, blocks & ~occluders[at]);
                if ((blocks & ~(walled >> 1)) == 0) continue;
                for (int side = 0; side < 6; ++side)
                    add_runs<opaque>(column, side, blocks & ~(column.beside[side] >> 1));
            }
        }
    }

    template <bool opaque>
    void add_caps(const Column& column, HexSide side, unsigned shown) {
        for (; shown != 0; shown &= shown - 1) {
            const int y = std::countr_zero(shown);
            const int facing = side == HexSide::up ? y + 2 : y;
            unsigned occlusion = 0;
            for (int next = 0; opaque && next < 6; ++next) occlusion |= (column.beside[next] >> facing & 1) << next;
            add<opaque>(column, y, static_cast<int>(side), 1, occlusion);
        }
    }

    /// Merges a column's visible sides into vertical runs (greedy meshing). A run ends where the merge key changes, or
    /// the ambient occlusion from the blocks beside it.
    template <bool opaque>
    void add_runs(const Column& column, int side, unsigned shown) {
        const unsigned previous = opaque ? column.beside[(side + 5) % 6] >> 1 : 0;
        const unsigned following = opaque ? column.beside[(side + 1) % 6] >> 1 : 0;
        const unsigned front = opaque ? column.beside[side] : 0;
        const unsigned like_the_one_below = shown & ~(previous ^ previous << 1) & ~(following ^ following << 1);
        while (shown != 0) {
            const int low = std::countr_zero(shown);
            int high = low + 1;
            while ((like_the_one_below >> high & 1) != 0 && merge_key(column, high) == merge_key(column, low)) ++high;
            const unsigned occlusion =
                (previous >> low & 1) * BlockFace::previous_side | (following >> low & 1) * BlockFace::next_side |
                (front >> low & 1) * BlockFace::floor | (front >> (high + 1) & 1) * BlockFace::ceiling;
            add<opaque>(column, low, side, high - low, occlusion);
            shown &= ~0U << high;
        }
    }

    /// A value that is equal for blocks whose sides may merge. It leaves out the fill level of water, since only the
    /// top of a run of water can be short of full.
    int merge_key(const Column& column, int y) const {
        const int index = column.first_block + y;
        const BlockKind kind = section_->kind(index);
        const bool is_misty = kind == BlockKind::fog || kind == BlockKind::cloud;
        return static_cast<int>(kind) | static_cast<int>(is_misty ? (*section_)[index].bits & fill_level_bits : 0) |
               overlay_value_at(index) << 8;
    }

    /// The overlay's value for a block of the section. With no overlay, the block's planes are not read.
    int overlay_value_at(int index) const {
        return filter_.has_overlay() ? filter_.overlay_value((*section_)[index]) : 0;
    }

    template <bool opaque>
    void add(const Column& column, int y, int side, int length, unsigned occlusion) {
        const int index = column.first_block + y;
        const ivec3 cell = column.foot + ivec3(0, y, 0);
        const int shortfall = opaque ? 0 : shortfall_at(cell - corner_ + ivec3(0, length - 1, 0));
        groups_[opaque ? side : 8 + side].push_back(BlockFace::of(cell, side, length, section_->kind(index), occlusion)
                                                        .with_shortfall(shortfall)
                                                        .with_overlay_value(overlay_value_at(index)));
    }

    /// Concatenates the groups of faces into the section's mesh, and empties them for the next section.
    void gather(SectionMesh& out) {
        out = {};
        for (std::size_t i = 0; i < groups_.size(); ++i)
            out.starts[i + 1] = static_cast<std::uint16_t>(out.starts[i] + groups_[i].size());
        out.faces.reserve(out.starts.back());
        for (std::vector<BlockFace>& group : groups_) {
            out.faces.insert(out.faces.end(), group.begin(), group.end());
            group.clear();
        }
    }

    const ChunkNeighborhood& around_;
    const BlockKinds& kinds_;
    const ViewFilter& filter_;
    SimdTarget simd_;
    KindMasks opaque_;
    Groups groups_;
    const Section* section_ = nullptr;
    ivec3 corner_{0};
};

}  // namespace

void mesh_sections(const ChunkNeighborhood& around, SectionSet sections, const BlockKinds& kinds,
                   const ViewFilter& filter, SimdTarget simd, ChunkMesh& mesh) {
    Mesher mesher(around, kinds, filter, simd);
    for (unsigned left = sections; left != 0; left &= left - 1)
        mesher.mesh(std::countr_zero(left), mesh[std::countr_zero(left)]);
}

}  // namespace shoal::detail::hex
