#include "hexworld/blocks/section_kernels.hpp"

#include "hexworld/blocks/block_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/blocks/section_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Layers = hn::CappedTag<std::uint32_t, Section::side>;
using V = hn::Vec<Layers>;

HWY_INLINE V load_blocks(const Block* blocks) { return hn::Load(Layers(), &blocks->bits); }

/// The bit that each block's kind has in its 32-bit half of a KindSet.
HWY_INLINE V bit_of_kind(V blocks) { return hn::Shl(hn::Set(Layers(), 1), hn::And(blocks, hn::Set(Layers(), 31))); }
/// Whether each block's kind is in the upper half of a KindSet.
HWY_INLINE auto is_upper_kind(V blocks) { return hn::TestBit(blocks, hn::Set(Layers(), 32)); }

HWY_INLINE V bits(std::uint32_t value) { return hn::Set(Layers(), value); }

HWY_INLINE unsigned lanes_of(hn::Mask<Layers> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Layers(), mask, bytes);
    return static_cast<unsigned>(bytes[0] | bytes[1] << 8);
}

HWY_INLINE unsigned lanes_with_any(V vector) { return lanes_of(hn::Ne(vector, hn::Zero(Layers()))); }

HWY_INLINE std::uint32_t in_any_lane(V vector) {
    std::uint32_t words[Section::side] = {};
    hn::StoreU(vector, Layers(), words);
    std::uint32_t any = 0;
    for (const std::uint32_t word : words) any |= word;
    return any;
}

HWY_INLINE std::uint16_t mask_column(const Block* column, V lower, V upper) {
    const Layers d;
    unsigned masks = 0;
    for (std::size_t y = 0; y < Section::side; y += hn::Lanes(d)) {
        const V blocks = load_blocks(column + y);
        masks |= lanes_of(hn::TestBit(hn::IfThenElse(is_upper_kind(blocks), upper, lower), bit_of_kind(blocks))) << y;
    }
    return static_cast<std::uint16_t>(masks);
}

void mask_kinds(const ChunkNeighborhood& around, int number, KindSet kinds, PaddedMasks& plane) {
    // Along each axis, the columns that each of three neighbouring chunks gives to the padded section.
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
            std::uint16_t* const out = &plane[(rows.in_plane + z) * padded_side + columns.in_plane];
            if (!section.blocks()) {
                std::fill_n(out, columns.count, kinds.has(section[0].kind()) ? 0xffff : 0);
                continue;
            }
            const Block* column = section.blocks() + Section::index(columns.first, 0, rows.first + z);
            for (int x = 0; x < columns.count; ++x, column += Section::side) out[x] = mask_column(column, lower, upper);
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
    return std::uint64_t{in_any_lane(upper)} << 32 | in_any_lane(lower);
}

/// Loads vectors of a section's blocks without a branch, whether or not the section is uniform.
class VectorReader {
public:
    explicit VectorReader(const Section& section) : blocks_(section.blocks()), mask_(blocks_ ? ~std::size_t{0} : 0) {
        if (!blocks_) blocks_ = std::fill_n(uniform_, Section::side, section[0]) - Section::side;
    }

    HWY_INLINE V operator[](std::size_t index) const { return load_blocks(blocks_ + (index & mask_)); }

private:
    alignas(64) Block uniform_[Section::side];
    const Block* blocks_;
    std::size_t mask_;
};

void mask_deep_water(const Section& section, ColumnMasks& masks) {
    constexpr Block shallowest =
        Block().with_kind(BlockKind::water).with_constituent(BlockKind::water).with_amount(deep_water);
    static_assert(deep_water == 0xc0, "It tests two bits of the amount");
    const VectorReader blocks(section);
    for (std::size_t column = 0; column < masks.size(); ++column) {
        unsigned deep = 0;
        for (std::size_t y = 0; y < Section::side; y += hn::Lanes(Layers())) {
            const V some = hn::And(blocks[column * Section::side + y], bits(identity_bits | shallowest.bits));
            deep |= lanes_of(hn::Eq(some, bits(shallowest.bits))) << y;
        }
        masks[column] = static_cast<std::uint16_t>(deep);
    }
}

/// Computes `SectionDiff::weighted_sum`: the change to the fingerprint, before the section's own weight.
std::uint64_t weighted_sum_of(const VectorReader& before, const VectorReader& after) {
    alignas(64) static constexpr auto weights = [] {
        std::array<std::uint32_t, Section::volume> all{};
        for (int i = 0; i < Section::volume; ++i) all[i] = weight_of_index(i);
        return all;
    }();
    const Layers d;
#if HWY_TARGET == HWY_SCALAR
    const hn::Rebind<std::uint64_t, Layers> pairs;
#else
    const hn::Repartition<std::uint64_t, Layers> pairs;
#endif
    auto sum = hn::Zero(pairs);
    for (std::size_t i = 0; i < Section::volume; i += hn::Lanes(d)) {
        const V weight = hn::Load(d, &weights[i]);
        sum = hn::Add(sum, hn::Sub(hn::MulEven(after[i], weight), hn::MulEven(before[i], weight)));
#if HWY_TARGET != HWY_SCALAR
        const V odd = hn::DupOdd(weight);
        sum = hn::Add(sum, hn::Sub(hn::MulEven(hn::DupOdd(after[i]), odd), hn::MulEven(hn::DupOdd(before[i]), odd)));
#endif
    }
    return hn::GetLane(hn::SumOfLanes(pairs, sum));
}

SectionDiff compare(const Section& old_section, const Section& new_section) {
    const Layers d;
    const VectorReader before(old_section);
    const VectorReader after(new_section);
    SectionDiff diff;
    V in_partly_filled = hn::Zero(d);
    for (std::size_t y = 0; y < Section::side; y += hn::Lanes(d)) {
        alignas(64) std::uint32_t by_x[Section::side][Section::side] = {};
        V anywhere = hn::Zero(d);
        for (int z = 0; z < Section::side; ++z) {
            V in_row = hn::Zero(d);
            for (int x = 0; x < Section::side; ++x) {
                const V blocks = after[Section::index(x, 0, z) + y];
                const V differs = hn::Xor(blocks, before[Section::index(x, 0, z) + y]);
                const V kind_bit = hn::Shl(bits(1), hn::Min(hn::And(blocks, bits(kind_bits)), bits(31)));
                in_partly_filled =
                    hn::Or(in_partly_filled,
                           hn::IfThenElseZero(hn::TestBit(bits(partly_filled_kinds.bits), kind_bit), differs));
                in_row = hn::Or(in_row, differs);
                hn::Store(hn::Or(hn::Load(d, by_x[x]), differs), d, by_x[x]);
            }
            diff.axis_masks.z |= static_cast<int>(lanes_with_any(in_row) != 0) << z;
            anywhere = hn::Or(anywhere, in_row);
        }
        for (int x = 0; x < Section::side; ++x)
            diff.axis_masks.x |= static_cast<int>(lanes_with_any(hn::Load(d, by_x[x])) != 0) << x;
        diff.axis_masks.y |= static_cast<int>(lanes_with_any(anywhere) << y);
        diff.bits |= in_any_lane(anywhere);
    }
    diff.is_visible = (diff.bits & kind_bits) != 0 || (in_any_lane(in_partly_filled) & fill_level_bits) != 0;
    if (diff.bits != 0) diff.weighted_sum = weighted_sum_of(before, after);
    return diff;
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(mask_kinds);
HWY_EXPORT(kinds_among);
HWY_EXPORT(mask_deep_water);
HWY_EXPORT(compare);

void mask_kinds(SimdTarget simd, const ChunkNeighborhood& around, int section, KindSet kinds, PaddedMasks& plane) {
    SHOAL_SIMD_DISPATCH(simd, mask_kinds)(around, section, kinds, plane);
}

void mask_deep_water(SimdTarget simd, const Section& section, ColumnMasks& masks) {
    SHOAL_SIMD_DISPATCH(simd, mask_deep_water)(section, masks);
}

SectionDiff compare(SimdTarget simd, const Section& before, const Section& after) {
    const bool are_same = before.blocks() == after.blocks() && before[0] == after[0];
    return are_same ? SectionDiff() : SHOAL_SIMD_DISPATCH(simd, compare)(before, after);
}

KindSet kinds_in(SimdTarget simd, const Section& section) {
    KindSet kinds{section[0].kind()};
    if (section.blocks()) kinds.bits = SHOAL_SIMD_DISPATCH(simd, kinds_among)(section.blocks());
    return kinds;
}

}  // namespace shoal::detail::hex
#endif
