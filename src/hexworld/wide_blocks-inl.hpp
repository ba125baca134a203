// Some layers of one column in SIMD lanes, with operators. They are the compiler's own vectors, since a struct may not
// hold Highway's. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_HEXWORLD_WIDE_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_WIDE_BLOCKS_INL
#undef SHOAL_HEXWORLD_WIDE_BLOCKS_INL
#else
#define SHOAL_HEXWORLD_WIDE_BLOCKS_INL
#endif

#include <hwy/highway.h>

#include "hexworld/fields.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

inline constexpr int lanes = static_cast<int>(
    hwy::HWY_NAMESPACE::MaxLanes(hwy::HWY_NAMESPACE::CappedTag<std::int32_t, HWY_HAVE_SCALABLE ? 4 : 16>()));

/// A comparison gives all ones or all zeros in each lane.
using Wide [[gnu::vector_size(lanes * sizeof(int))]] = int;
using Unsigned [[gnu::vector_size(lanes * sizeof(int))]] = unsigned;
using Unaligned [[gnu::vector_size(lanes * sizeof(int)), gnu::aligned(sizeof(int)), gnu::may_alias]] = int;

template <class T>
HWY_INLINE Wide load(const T* first) {
    static_assert(sizeof(T) == sizeof(int));
    return *reinterpret_cast<const Unaligned*>(first);
}
template <class T>
HWY_INLINE void store(Wide value, T* first) {
    static_assert(sizeof(T) == sizeof(int));
    *reinterpret_cast<Unaligned*>(first) = value;
}

HWY_INLINE Wide all(int value) { return Wide{} + value; }
HWY_INLINE Wide most(Wide a, Wide b) { return a > b ? a : b; }
HWY_INLINE Wide least(Wide a, Wide b) { return a < b ? a : b; }
HWY_INLINE Wide within(Wide value, int low, int high) { return least(most(value, all(low)), all(high)); }
HWY_INLINE Wide positive(Wide value) { return most(value, Wide{}); }

/// The bits that any lane has.
HWY_INLINE int gathered(Wide value) {
    int bits = 0;
    for (int lane = 0; lane < lanes; ++lane) bits |= value[lane];
    return bits;
}

inline constexpr int layer_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE Wide amount_of(Wide blocks) { return Wide(Unsigned(blocks) >> amount_shift); }
HWY_INLINE Wide heat_of(Wide blocks) { return blocks >> heat_shift & 255; }
HWY_INLINE Wide pressure_of(Wide blocks) { return blocks >> pressure_shift & Block::max_pressure; }

/// These take a change that the field has room for.
HWY_INLINE Wide add_amount(Wide blocks, Wide more) { return Wide(Unsigned(blocks) + (Unsigned(more) << amount_shift)); }
HWY_INLINE Wide add_heat(Wide blocks, Wide more) { return Wide(Unsigned(blocks) + (Unsigned(more) << heat_shift)); }

HWY_INLINE Wide number(BlockKind kind) { return all(static_cast<int>(kind)); }
HWY_INLINE Wide with_kind(Wide blocks, Wide kind) { return (blocks & ~int{kind_bits}) | kind; }
HWY_INLINE Wide with_pressure(Wide blocks, Wide metres) {
    return (blocks & ~int{pressure_bits}) | metres << pressure_shift;
}

/// A block's *sort* is its kind's bit of a KindSet. The kinds from 30 on, of which none is Shoal's, share one.
HWY_INLINE Wide sort_of(Wide blocks) { return all(1) << least(blocks & int{kind_bits}, all(30)); }
/// So do all blocks whose constituent is not water.
HWY_INLINE Wide wet_sort_of(Wide blocks) {
    constexpr int holds_water = Block().with_constituent(BlockKind::water).bits;
    return all(1) << least((blocks & int{identity_bits}) ^ holds_water, all(30));
}
HWY_INLINE Wide is(Wide sort, KindSet kinds) { return (sort & static_cast<int>(kinds.bits)) != 0; }
HWY_INLINE Wide is(Wide sort, BlockKind kind) { return sort == 1 << static_cast<int>(kind); }

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
