#include <algorithm>
#include <bit>

#include "hexworld/fields.hpp"
#include "hexworld/mask_kernels.hpp"

namespace shoal::detail::hex {
namespace {

/// A Plane with one more layer from the section below, as bit 0, and from the one above, as bit 17.
using TallPlane = std::array<std::uint32_t, plane_size>;

/// From a column of a plane to each of its six neighbours, for an even and an odd row.
constexpr auto plane_steps = [] {
    std::array<std::array<int, 6>, 2> steps{};
    for (int odd = 0; odd < 2; ++odd) {
        for (int side = 0; side < 6; ++side) {
            const ivec3 step = HexGrid::step(odd, static_cast<HexSide>(side));
            steps[odd][side] = step.z * plane_side + step.x;
        }
    }
    return steps;
}();

/// Where the blocks of some kinds are. It looks at each section only once, and only if it is asked for.
class Marks {
public:
    Marks(const Surroundings& around, KindSet kinds, const Lens& lens, SimdTarget simd)
        : around_(around), kinds_(kinds), lens_(lens), simd_(simd) {}

    const Plane& of(int section) {
        Plane& plane = planes_[section + 1];
        if ((known_ >> (section + 1) & 1) != 0) return plane;
        known_ |= 1U << (section + 1);
        if (section < 0 || section == section_count) {
            plane.fill(section < 0 ? 0xffff : 0);  // Nothing is seen from under the world.
        } else {
            mark_kinds(simd_, around_, section, kinds_, plane);
            if (lens_.cuts()) cut(section, plane);
        }
        return plane;
    }

    /// Returns whether any bit is clear.
    bool stack(int section, TallPlane& tall) {
        const Plane& under = of(section - 1);
        const Plane& own = of(section);
        const Plane& over = of(section + 1);
        std::uint32_t everywhere = ~0U;
        for (int i = 0; i < plane_size; ++i) {
            tall[i] = under[i] >> 15 | own[i] << 1 | (over[i] & 1) << 17;
            everywhere &= tall[i];
        }
        return everywhere != 0x3ffff;
    }

private:
    void cut(int section, Plane& plane) const {
        const ivec3 shown = lens_.shown_round(ivec3(around_.place.x, section, around_.place.y) * Section::side);
        for (int i = 0; i < plane_size; ++i)
            plane[i] &= static_cast<std::uint16_t>(
                (shown.x >> i % plane_side & shown.z >> i / plane_side & 1) != 0 ? shown.y >> 1 : 0);
    }

    const Surroundings& around_;
    KindSet kinds_;
    const Lens& lens_;
    SimdTarget simd_;
    std::uint32_t known_ = 0;
    std::array<Plane, section_count + 2> planes_;
};

/// Finds the faces of one section at a time, sixteen layers at once.
class Mesher {
public:
    Mesher(const Surroundings& around, const BlockKinds& kinds, const Lens& lens, SimdTarget simd)
        : around_(around), kinds_(kinds), lens_(lens), simd_(simd), opaque_(marks(kinds.opaque())) {}

    void mesh(int number, SectionMesh& out) {
        section_ = &(*around_.chunks[4])[number];
        corner_ = ivec3(around_.place.x, number, around_.place.y) * Section::side;
        const std::uint64_t present = kinds_in(simd_, *section_).bits;
        TallPlane cover;
        if ((present & kinds_.opaque().bits) != 0 && opaque_.stack(number, cover))
            add_faces<true>(opaque_.of(number), cover);

        const std::uint64_t translucent = kinds_.translucent().bits & ~KindSet{BlockKind::rain}.bits;
        for (std::uint64_t left = present & translucent; left != 0; left &= left - 1) {
            const KindSet kind{static_cast<BlockKind>(std::countr_zero(left))};
            KindSet hiding = kinds_.opaque() | kind;
            hiding.bits |= translucent & (kind.bits - 1);
            Marks own = marks(kind);
            if (marks(hiding).stack(number, cover)) add_faces<false>(own.of(number), cover);
            if (kind.has(BlockKind::water)) add_surfaces(own.of(number), cover);
        }
        if ((present & KindSet{BlockKind::rain}.bits) != 0) add_rain(marks({BlockKind::rain}).of(number));
        if (lens_.colors_air()) add_air();
        gather(out);
    }

private:
    using Groups = std::array<std::vector<BlockFace>, 16>;

    /// One column, and the `cover` of it and its neighbours.
    struct Column {
        ivec3 foot;
        int first_block;
        std::array<std::uint32_t, 6> beside;
    };

    Marks marks(KindSet kinds) const { return {around_, kinds, lens_, simd_}; }

    /// A cell of the section, or one just outside it.
    Block block_at(ivec3 cell) const {
        const int y = corner_.y + cell.y;
        if (y == HexGrid::layers) return Block::of(BlockKind::air);
        const Sections& chunk = *around_.chunks[4 + (cell.x >> 4) + 3 * (cell.z >> 4)];
        return chunk[y >> 4][Section::index(cell.x & 15, y & 15, cell.z & 15)];
    }

    /// Water with more over it is drawn full.
    int shortfall_at(ivec3 cell) const {
        const Block block = block_at(cell);
        const int shortfall = gauged.has(block.kind()) ? 31 - block.amount() / 8 : 0;
        const bool is_submerged = shortfall > 0 && block.kind() == BlockKind::water &&
                                  block_at(cell + ivec3(0, 1, 0)).kind() == BlockKind::water;
        return is_submerged ? 0 : shortfall;
    }

    /// Calls `visit(cell)` for each of the section's own.
    template <class F>
    static void each_marked(const Plane& marked, const F& visit) {
        for (int z = 0; z < Section::side; ++z) {
            for (int x = 0; x < Section::side; ++x) {
                for (unsigned left = marked[(z + 1) * plane_side + x + 1]; left != 0; left &= left - 1)
                    visit(ivec3(x, std::countr_zero(left), z));
            }
        }
    }

    void add_single(ivec3 cell, int side, int shortfall, unsigned occlusion = 0) {
        const Block block = block_at(cell);
        groups_[8 + side].push_back(BlockFace::of(corner_ + cell, side, 1, block.kind(), occlusion)
                                        .with_shortfall(shortfall)
                                        .with_overlay_value(lens_.reading(block)));
    }

    /// What water shows only because it is not full: its top under a roof, and the step up to higher water.
    void add_surfaces(Plane water, const TallPlane& cover) {
        for (std::uint16_t& column : water) column &= static_cast<std::uint16_t>(~(column >> 1));
        each_marked(water, [&](ivec3 cell) {
            const int shortfall = block_at(cell).amount() < 248 ? shortfall_at(cell) : 0;
            if (shortfall == 0) return;
            const int at = (cell.z + 1) * plane_side + cell.x + 1;
            if ((cover[at] >> (cell.y + 2) & 1) != 0) add_single(cell, static_cast<int>(HexSide::up), shortfall);
            for (int side = 0; side < 6; ++side) {
                const ivec3 next = cell + HexGrid::step(cell.z, static_cast<HexSide>(side));
                const bool is_shown = (cover[at + plane_steps[cell.z & 1][side]] >> (cell.y + 1) & 1) != 0;
                if (is_shown && block_at(next).kind() == BlockKind::water && shortfall_at(next) < shortfall)
                    add_single(cell, side, shortfall_at(next), 32 - shortfall);
            }
        });
    }

    void add_rain(const Plane& rain) {
        each_marked(rain, [&](ivec3 cell) {
            for (int side = 0; side < 6; ++side) add_single(cell, side, shortfall_at(cell));
        });
    }

    /// Where the last row of a cut-away has nothing else to colour.
    void add_air() {
        const int last_row = std::bit_width(static_cast<unsigned>(lens_.shown_round(corner_).z)) - 2;
        if (last_row < 0 || last_row == Section::side) return;
        KindSet unseen;
        unseen.bits = ~(kinds_.opaque() | kinds_.translucent()).bits;
        each_marked(marks(unseen).of(corner_.y / Section::side), [&](ivec3 cell) {
            if (cell.z != last_row) return;
            for (const HexSide side : {HexSide::south_east, HexSide::south_west})
                add_single(cell, static_cast<int>(side), 0);
        });
    }

    template <bool opaque>
    void add_faces(const Plane& own, const TallPlane& cover) {
        for (int z = 0; z < Section::side; ++z) {
            for (int x = 0; x < Section::side; ++x) {
                const int at = (z + 1) * plane_side + x + 1;
                const unsigned blocks = own[at];
                if (blocks == 0) continue;
                Column column{corner_ + ivec3(x, 0, z), Section::index(x, 0, z), {}};
                std::uint32_t walled = ~0U;
                for (int side = 0; side < 6; ++side)
                    walled &= column.beside[side] = cover[at + plane_steps[z & 1][side]];
                add_caps<opaque>(column, HexSide::up, blocks & ~(cover[at] >> 2));
                add_caps<opaque>(column, HexSide::down, blocks & ~cover[at]);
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

    /// A run ends where the look changes, or what stands beside it.
    template <bool opaque>
    void add_runs(const Column& column, int side, unsigned shown) {
        const unsigned earlier = opaque ? column.beside[(side + 5) % 6] >> 1 : 0;
        const unsigned later = opaque ? column.beside[(side + 1) % 6] >> 1 : 0;
        const unsigned front = opaque ? column.beside[side] : 0;
        const unsigned like_the_one_below = shown & ~(earlier ^ earlier << 1) & ~(later ^ later << 1);
        while (shown != 0) {
            const int low = std::countr_zero(shown);
            int high = low + 1;
            while ((like_the_one_below >> high & 1) != 0 && look_of(column, high) == look_of(column, low)) ++high;
            const unsigned occlusion =
                (earlier >> low & 1) * BlockFace::previous_side | (later >> low & 1) * BlockFace::next_side |
                (front >> low & 1) * BlockFace::floor | (front >> (high + 1) & 1) * BlockFace::ceiling;
            add<opaque>(column, low, side, high - low, occlusion);
            shown &= ~0U << high;
        }
    }

    /// Only the top of a run of water can be short of full.
    int look_of(const Column& column, int y) const {
        const Block block = (*section_)[column.first_block + y];
        const bool is_misty = block.kind() == BlockKind::fog || block.kind() == BlockKind::cloud;
        return static_cast<int>(block.bits & (kind_bits | (is_misty ? gauge_bits : 0))) | lens_.reading(block) << 8;
    }

    template <bool opaque>
    void add(const Column& column, int y, int side, int length, unsigned occlusion) {
        const Block block = (*section_)[column.first_block + y];
        const ivec3 cell = column.foot + ivec3(0, y, 0);
        const int shortfall = opaque ? 0 : shortfall_at(cell - corner_ + ivec3(0, length - 1, 0));
        groups_[opaque ? side : 8 + side].push_back(BlockFace::of(cell, side, length, block.kind(), occlusion)
                                                        .with_shortfall(shortfall)
                                                        .with_overlay_value(lens_.reading(block)));
    }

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

    const Surroundings& around_;
    const BlockKinds& kinds_;
    const Lens& lens_;
    SimdTarget simd_;
    Marks opaque_;
    Groups groups_;
    const Section* section_ = nullptr;
    ivec3 corner_{0};
};

}  // namespace

void mesh_sections(const Surroundings& around, SectionSet sections, const BlockKinds& kinds, const Lens& lens,
                   SimdTarget simd, ChunkMesh& mesh) {
    Mesher mesher(around, kinds, lens, simd);
    for (unsigned left = sections; left != 0; left &= left - 1)
        mesher.mesh(std::countr_zero(left), mesh[std::countr_zero(left)]);
}

}  // namespace shoal::detail::hex
