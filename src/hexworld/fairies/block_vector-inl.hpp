// The blocks of whole columns in SIMD vectors. Include this file after <hwy/highway.h>; the guard lets it in once for
// each SIMD target.
#if defined(SHOAL_HEXWORLD_BLOCK_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_BLOCK_VECTOR_INL
#undef SHOAL_HEXWORLD_BLOCK_VECTOR_INL
#else
#define SHOAL_HEXWORLD_BLOCK_VECTOR_INL
#endif

#include "hexworld/blocks/byte_vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

/// `lanes` blocks, as one vector for each of a block's four bytes. A field that goes unused is never loaded.
struct BlockVector {
    /// The blocks from this byte of a section's lowest plane on.
    HWY_INLINE static BlockVector at(const Byte* first) {
        constexpr std::ptrdiff_t plane = Section::volume;
        return {load(first), load(first + plane), load(first + 2 * plane), load(first + 3 * plane)};
    }

    HWY_INLINE ByteVector kind() const { return low & 63; }
    /// Each block's kind where its constituent is water, and elsewhere 64, which matches no kind.
    HWY_INLINE ByteVector wet() const {
        return (high & 0xf8) == broadcast(static_cast<int>(BlockKind::water) << 3) ? kind() : broadcast(64);
    }
    HWY_INLINE ByteVector pressure() const { return low >> 6 | (high & 7) << 2; }

    HWY_INLINE BlockVector with_kind(ByteVector kind) const { return {(low & 0xc0) | kind, high, heat, amount}; }
    HWY_INLINE BlockVector with_pressure(ByteVector metres) const {
        return {kind() | metres << 6, (high & 0xf8) | metres >> 2, heat, amount};
    }
    // `gain_heat` and `gain` add modulo 256, so a loss is given as a negated vector.
    HWY_INLINE BlockVector gain_heat(ByteVector more) const { return {low, high, heat + more, amount}; }
    HWY_INLINE BlockVector gain(ByteVector more) const { return {low, high, heat, amount + more}; }

    ByteVector low, high, heat, amount;
};

HWY_INLINE BlockVector select(Mask where, const BlockVector& a, const BlockVector& b) {
    return {where ? a.low : b.low, where ? a.high : b.high, where ? a.heat : b.heat, where ? a.amount : b.amount};
}

/// Moves every field by one block, with `from_above`, `from_east` or the like.
template <ByteVector (*move)(ByteVector, ByteVector)>
HWY_INLINE BlockVector shifted(const BlockVector& own, const BlockVector& next) {
    return {move(own.low, next.low), move(own.high, next.high), move(own.heat, next.heat),
            move(own.amount, next.amount)};
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
