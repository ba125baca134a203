#include "hexworld/blocks/section_kernels.hpp"

#include "hexworld/blocks/block_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/blocks/section_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "hexworld/blocks/byte_vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

/// Writes one mask for each column of a vector, with the bits of the lanes that are not 0.
HWY_INLINE void store_masks(ByteVector value, std::uint16_t* masks) {
    const std::uint64_t bits = bits_of(value);
#pragma GCC unroll 4
    for (int i = 0; i < lanes / Section::side; ++i) masks[i] = static_cast<std::uint16_t>(bits >> Section::side * i);
}

/// Writes the occupancy masks of one row of a section.
HWY_INLINE void mask_row(const Section& section, int z, KindSet kinds, std::uint16_t* masks) {
    if (section.is_uniform()) {
        std::fill_n(masks, Section::side, kinds.has(section.kind(0)) ? 0xffff : 0);
        return;
    }
    for (int at = 0; at < row_size; at += lanes)
        store_masks(among(load(section.bytes() + Section::index(0, 0, z) + at), kinds), masks + at / Section::side);
}

/// The occupancy mask of one column of a section.
HWY_INLINE std::uint16_t mask_column(const Section& section, int x, int z, KindSet kinds) {
    if (section.is_uniform()) return kinds.has(section.kind(0)) ? 0xffff : 0;
    return static_cast<std::uint16_t>(bits_of(among(by_layer(section.bytes() + Section::index(x, 0, z)), kinds)));
}

void mask_padded(const ChunkNeighborhood& around, int number, KindSet kinds, PaddedMasks& plane) {
    std::uint16_t* masks = plane.data();
    for (int z = -1; z <= Section::side; ++z, masks += padded_side) {
        const int middle = 4 + 3 * (z >> 4);
        masks[0] = mask_column((*around.chunks[middle - 1])[number], Section::side - 1, z & 15, kinds);
        mask_row((*around.chunks[middle])[number], z & 15, kinds, masks + 1);
        masks[padded_side - 1] = mask_column((*around.chunks[middle + 1])[number], 0, z & 15, kinds);
    }
}

void mask_own(const Section& section, KindSet kinds, ColumnMasks& masks) {
    for (int z = 0; z < Section::side; ++z) mask_row(section, z, kinds, &masks[z * std::size_t{Section::side}]);
}

SectionSummary summarize(const Byte* low_plane) {
    // One vector for each byte of a KindSet.
    ByteVector found[8] = {};
    SectionSummary summary;
    for (int at = 0; at < Section::volume; at += lanes) {
        const ByteVector low = load(low_plane + at);
        const ByteVector bit = bit_of_kind(low);
#pragma GCC unroll 8
        for (int byte = 0; byte < 8; ++byte) found[byte] |= zero_unless((low & 0x38) == broadcast(8 * byte), bit);
        const std::uint64_t liquid = bits_of(among(low, liquids)) << at % group_size;
        summary.liquid |= GroupSet{liquid != 0} << at / group_size;
        summary.liquid_in_west |= GroupSet{(liquid & 0xffff) != 0} << at / group_size;
        summary.liquid_in_east |= GroupSet{liquid >> 48 != 0} << at / group_size;
    }
    for (int byte = 0; byte < 8; ++byte) summary.kinds.bits |= std::uint64_t{in_any_lane(found[byte])} << 8 * byte;
    return summary;
}

/// Loads vectors of one plane without a branch, whether or not its section is uniform.
class PlaneReader {
public:
    /// Reads `bytes`, or `uniform` everywhere if that is null.
    HWY_INLINE PlaneReader(const Byte* bytes, Block uniform, int plane)
        : first_(bytes ? bytes + std::ptrdiff_t{plane} * Section::volume : uniform_), mask_(bytes ? -1 : 0) {
        store(broadcast(Section::byte_of(uniform, plane)), uniform_);
    }
    HWY_INLINE PlaneReader(const Section& section, int plane)
        : PlaneReader(section.bytes(), section.is_uniform() ? section[0] : Block(), plane) {}
    PlaneReader(const PlaneReader&) = delete;
    PlaneReader& operator=(const PlaneReader&) = delete;
    ~PlaneReader() = default;

    HWY_INLINE ByteVector operator[](int at) const { return load(first_ + (at & mask_)); }

private:
    alignas(lanes) Byte uniform_[lanes];
    const Byte* first_;
    int mask_;
};

GroupSet mask_deep_water(const Section& section, GroupSet groups, ColumnMasks& masks) {
    const PlaneReader low(section, 0);
    const PlaneReader high(section, 1);
    const PlaneReader amount(section, 3);
    constexpr int water = static_cast<int>(BlockKind::water);
    masks = {};
    GroupSet found = 0;
    for (; groups != 0; groups &= groups - 1) {
        const int first = std::countr_zero(groups) * group_size;
        for (int at = first; at < first + group_size; at += lanes) {
            const Mask is_water = ((low[at] & 63) == water) & (high[at] >> 3 == water);
            const ByteVector deep = zero_unless(is_water, saturating_sub(amount[at], broadcast(deep_water - 1)));
            store_masks(deep, &masks[at / Section::side]);
            found |= GroupSet{any(deep)} << at / group_size;
        }
    }
    return found;
}

/// `weight_of_index` for 16-bit multiplications, which are signed: each half of it, less 32,768.
struct SplitWeights {
    static constexpr std::uint64_t bias = 0x80008000;

    /// For the even and the odd blocks of a section, the low and the high halves.
    alignas(64) std::int16_t halves[2][2][Section::volume / 2];
};

constexpr SplitWeights split_weights = [] {
    SplitWeights all{};
    for (int i = 0; i < 2 * Section::volume; ++i) {
        const int half = static_cast<int>(weight_of_index(i / 2) >> 16 * (i % 2) & 0xffff);
        all.halves[i / 2 % 2][i % 2][i / 4] = static_cast<std::int16_t>(half - 0x8000);
    }
    return all;
}();

/// Adds up changes of bytes times `weight_of_index`. Its lanes have room for 64 vectors, one from each group.
class WeightedSum {
public:
    HWY_INLINE void add(ByteVector before, ByteVector after, int at) {
        const auto even = Int16Vector((join<Uint16Vector>(after) & 255) - (join<Uint16Vector>(before) & 255));
        const auto odd = Int16Vector((join<Uint16Vector>(after) >> 8) - (join<Uint16Vector>(before) >> 8));
        unweighted_ += even + odd;
        low_ += dot_pairs(even, weights(0, 0, at)) + dot_pairs(odd, weights(1, 0, at));
        high_ += dot_pairs(even, weights(0, 1, at)) + dot_pairs(odd, weights(1, 1, at));
    }

    HWY_INLINE std::uint64_t total() const {
        return sum_of(low_) + (sum_of(high_) << 16) +
               sum_of(dot_pairs(unweighted_, Int16Vector{} + 1)) * SplitWeights::bias;
    }

private:
    HWY_INLINE static Int16Vector weights(int parity, int half, int at) {
        return Int16Vector(load(&split_weights.halves[parity][half][at / 2]));
    }

    /// The sum of the lanes, modulo 2 to the 64.
    HWY_INLINE static std::uint64_t sum_of(Int32Vector terms) {
        // Flipping the sign bit adds 2 to the 31 to each lane, which can then be widened as unsigned.
        const Uint64Vector raised = Uint64Vector(terms) ^ 0x8000000080000000;
        const Uint64Vector pairs = (raised & 0xffffffff) + (raised >> 32) - (std::uint64_t{1} << 32);
        std::uint64_t sum = 0;
        for (int i = 0; i < lanes / 8; ++i) sum += pairs[i];
        return sum;
    }

    Int16Vector unweighted_ = {};
    Int32Vector low_ = {};
    Int32Vector high_ = {};
};

/// Adds to `diff` how one plane differs within some groups.
void compare_plane(const PlaneReader& before, const PlaneReader& after, int plane, GroupSet groups, SectionDiff& diff) {
    ByteVector anywhere{};
    for (int part = 0; part < group_size; part += lanes) {
        WeightedSum sum;
        for (int x = 0; x < groups_per_row; ++x) {
            ByteVector in_any_row{};
            for (GroupSet left = groups & westmost_groups << x; left != 0; left &= left - 1) {
                const int at = std::countr_zero(left) * group_size + part;
                sum.add(before[at], after[at], at);
                in_any_row |= before[at] ^ after[at];
                diff.axis_masks.z |= int{any(before[at] ^ after[at])} << at / row_size;
            }
            anywhere |= in_any_row;
            const std::uint64_t changed = bits_of(in_any_row);
            for (int lane = 0; lane < lanes; lane += Section::side) {
                const auto layers = static_cast<int>(changed >> lane & 0xffff);
                diff.axis_masks.x |= int{layers != 0} << (x * group_size + part + lane) / Section::side;
                diff.axis_masks.y |= layers;
            }
        }
        diff.weighted_sum += sum.total() << 8 * plane;
    }
    diff.bits |= std::uint32_t{in_any_lane(anywhere)} << 8 * plane;
}

/// Whether the fill level differs in a block of a kind that is drawn with one.
bool levels_differ(const Section& section, const PlaneReader& amounts, GroupSet groups) {
    const PlaneReader low(section, 0);
    const PlaneReader before(section, 3);
    for (; groups != 0; groups &= groups - 1) {
        const int first = std::countr_zero(groups) * group_size;
        for (int at = first; at < first + group_size; at += lanes) {
            const ByteVector changed = (before[at] ^ amounts[at]) & (fill_level_bits >> amount_shift);
            if (any(min(changed, among(low[at], partly_filled_kinds)))) return true;
        }
    }
    return false;
}

/// Compares some planes and groups of a section with `bytes`, or with `uniform` if that is null.
SectionDiff compare(const Section& section, const Byte* bytes, Block uniform, PlaneSet planes, GroupSet groups) {
    SectionDiff diff;
    for (; planes != 0; planes &= planes - 1) {
        const int plane = std::countr_zero(planes);
        compare_plane({section, plane}, {bytes, uniform, plane}, plane, groups, diff);
    }
    diff.is_visible = (diff.bits & kind_bits) != 0 ||
                      ((diff.bits & fill_level_bits) != 0 && levels_differ(section, {bytes, uniform, 3}, groups));
    return diff;
}

void apply(const SectionPatch& patch, Byte* bytes) {
    for (PlaneSet planes = patch.planes; planes != 0; planes &= planes - 1) {
        for (GroupSet groups = patch.groups; groups != 0; groups &= groups - 1) {
            const int first = std::countr_zero(planes) * Section::volume + std::countr_zero(groups) * group_size;
            for (int part = 0; part < group_size; part += lanes)
                store(load(patch.bytes + first + part), bytes + first + part);
        }
    }
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(mask_padded);
HWY_EXPORT(mask_own);
HWY_EXPORT(summarize);
HWY_EXPORT(mask_deep_water);
HWY_EXPORT(compare);
HWY_EXPORT(apply);

void mask_kinds(SimdTarget simd, const ChunkNeighborhood& around, int section, KindSet kinds, PaddedMasks& plane) {
    SHOAL_SIMD_DISPATCH(simd, mask_padded)(around, section, kinds, plane);
}

void mask_kinds(SimdTarget simd, const Section& section, KindSet kinds, ColumnMasks& masks) {
    SHOAL_SIMD_DISPATCH(simd, mask_own)(section, kinds, masks);
}

GroupSet mask_deep_water(SimdTarget simd, const Section& section, GroupSet groups, ColumnMasks& masks) {
    return SHOAL_SIMD_DISPATCH(simd, mask_deep_water)(section, groups, masks);
}

SectionDiff compare(SimdTarget simd, const Section& before, const Section& after) {
    if (before.bytes() == after.bytes() && before[0] == after[0]) return {};
    return SHOAL_SIMD_DISPATCH(simd, compare)(before, after.bytes(), after[0], all_planes, all_groups);
}

SectionDiff compare(SimdTarget simd, const Section& section, const SectionPatch& patch) {
    if (patch.groups == 0) return {};
    return SHOAL_SIMD_DISPATCH(simd, compare)(section, patch.bytes, Block(), patch.planes, patch.groups);
}

void apply(SimdTarget simd, const SectionPatch& patch, Section& section) {
    SHOAL_SIMD_DISPATCH(simd, apply)(patch, section.edit());
}

SectionSummary summarize(SimdTarget simd, const Section& section) {
    if (!section.is_uniform()) return SHOAL_SIMD_DISPATCH(simd, summarize)(section.bytes());
    const GroupSet liquid = liquids.has(section.kind(0)) ? all_groups : 0;
    return {{section.kind(0)}, liquid, liquid, liquid};
}

}  // namespace shoal::detail::hex
#endif
