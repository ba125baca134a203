#include "hexworld/mask_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/mask_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Layers = hn::CappedTag<std::uint32_t, Section::side>;
using V = hn::Vec<Layers>;

HWY_INLINE V load_blocks(const Block* blocks) { return hn::Load(Layers(), &blocks->bits); }

/// A KindSet has two words. These say which bit each block's kind has in its word, and whether that is the upper one.
HWY_INLINE V bit_of_kind(V blocks) { return hn::Shl(hn::Set(Layers(), 1), hn::And(blocks, hn::Set(Layers(), 31))); }
HWY_INLINE auto is_upper_kind(V blocks) { return hn::TestBit(blocks, hn::Set(Layers(), 32)); }

HWY_INLINE std::uint16_t mark_column(const Block* column, V lower, V upper) {
    const Layers d;
    unsigned marks = 0;
    for (std::size_t y = 0; y < Section::side; y += hn::Lanes(d)) {
        const V blocks = load_blocks(column + y);
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(d, hn::TestBit(hn::IfThenElse(is_upper_kind(blocks), upper, lower), bit_of_kind(blocks)),
                          bytes);
        marks |= static_cast<unsigned>(bytes[0] | bytes[1] << 8) << y;
    }
    return static_cast<std::uint16_t>(marks);
}

void mark_kinds(const Surroundings& around, int number, KindSet kinds, Plane& plane) {
    // Along each axis, the columns that each of three chunks has in the plane.
    struct Strip {
        int first;
        int count;
        int in_plane;
    };
    constexpr Strip strips[] = {{Section::side - 1, 1, 0}, {0, Section::side, 1}, {0, 1, Section::side + 1}};

    const V lower = hn::Set(Layers(), static_cast<std::uint32_t>(kinds.bits));
    const V upper = hn::Set(Layers(), static_cast<std::uint32_t>(kinds.bits >> 32));
    for (int chunk = 0; chunk < 9; ++chunk) {
        const Section& section = (*around.chunks[chunk])[number];
        const Strip columns = strips[chunk % 3];
        const Strip rows = strips[chunk / 3];
        for (int z = 0; z < rows.count; ++z) {
            std::uint16_t* const out = &plane[(rows.in_plane + z) * plane_side + columns.in_plane];
            if (!section.blocks()) {
                std::fill_n(out, columns.count, kinds.has(section[0].kind()) ? 0xffff : 0);
                continue;
            }
            const Block* column = section.blocks() + Section::index(columns.first, 0, rows.first + z);
            for (int x = 0; x < columns.count; ++x, column += Section::side) out[x] = mark_column(column, lower, upper);
        }
    }
}

std::uint64_t kinds_among(const Block* blocks) {
    const Layers d;
    V lower = hn::Zero(d);
    V upper = hn::Zero(d);
    for (std::size_t i = 0; i < Section::volume; i += hn::Lanes(d)) {
        const V some = load_blocks(blocks + i);
        lower = hn::Or(lower, hn::IfThenZeroElse(is_upper_kind(some), bit_of_kind(some)));
        upper = hn::Or(upper, hn::IfThenElseZero(is_upper_kind(some), bit_of_kind(some)));
    }
    std::uint32_t words[2][Section::side];
    hn::StoreU(lower, d, words[0]);
    hn::StoreU(upper, d, words[1]);
    std::uint64_t bits = 0;
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane)
        bits |= std::uint64_t{words[1][lane]} << 32 | words[0][lane];
    return bits;
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(mark_kinds);
HWY_EXPORT(kinds_among);

void mark_kinds(SimdTarget simd, const Surroundings& around, int section, KindSet kinds, Plane& plane) {
    SHOAL_SIMD_DISPATCH(simd, mark_kinds)(around, section, kinds, plane);
}

KindSet kinds_in(SimdTarget simd, const Section& section) {
    KindSet kinds{section[0].kind()};
    if (section.blocks()) kinds.bits = SHOAL_SIMD_DISPATCH(simd, kinds_among)(section.blocks());
    return kinds;
}

}  // namespace shoal::detail::hex
#endif
