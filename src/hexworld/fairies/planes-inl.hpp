// A section as a structure of arrays, with one plane for each byte of a block, so that a vector holds one field of up
// to four whole columns. The vectors are the compiler's own, for their operators, and since a struct may not hold
// Highway's. Include this file after <hwy/highway.h>; the guard lets it in once for each SIMD target.
#if defined(SHOAL_HEXWORLD_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_PLANES_INL
#undef SHOAL_HEXWORLD_PLANES_INL
#else
#define SHOAL_HEXWORLD_PLANES_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstring>

#include "hexworld/fairies/stencil.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);

using Byte = std::uint8_t;
using Bytes = hn::CappedTag<Byte, HWY_HAVE_SCALABLE ? 16 : 64>;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Bytes()));

/// A SIMD vector of bytes: one field of `lanes` blocks.
using ByteVector [[gnu::vector_size(lanes)]] = Byte;
/// The result of comparing two byte vectors: all bits set in the lanes where the comparison holds.
using Mask = decltype(ByteVector{} == 0);

HWY_INLINE ByteVector load(const Byte* first) {
    ByteVector value;
    std::memcpy(&value, first, lanes);
    return value;
}

HWY_INLINE ByteVector from_highway(hn::Vec<Bytes> vector) {
    HWY_ALIGN Byte bytes[lanes];
    hn::Store(vector, Bytes(), bytes);
    return load(bytes);
}
HWY_INLINE hn::Vec<Bytes> to_highway(ByteVector value) {
    return hn::LoadU(Bytes(), reinterpret_cast<const Byte*>(&value));
}

HWY_INLINE ByteVector broadcast(int value) { return ByteVector{} + static_cast<Byte>(value); }
HWY_INLINE ByteVector broadcast(BlockKind kind) { return broadcast(static_cast<int>(kind)); }
HWY_INLINE ByteVector max(ByteVector a, ByteVector b) { return a > b ? a : b; }
HWY_INLINE ByteVector min(ByteVector a, ByteVector b) { return a < b ? a : b; }
/// `a - b` in each lane, or 0 where `b` is greater.
HWY_INLINE ByteVector saturating_sub(ByteVector a, ByteVector b) { return max(a, b) - b; }
HWY_INLINE ByteVector zero_unless(Mask where, ByteVector value) { return where ? value : ByteVector{}; }
HWY_INLINE bool any(ByteVector value) { return !hn::AllTrue(Bytes(), hn::Eq(to_highway(value), hn::Zero(Bytes()))); }

/// (a * b + c) / 256 in each lane, worked out in 16 bits.
HWY_INLINE ByteVector scaled(ByteVector a, ByteVector b, ByteVector c) {
#if HWY_TARGET == HWY_SCALAR
    return broadcast((a[0] * b[0] + c[0]) >> 8);
#else
    using Pairs [[gnu::vector_size(lanes)]] = std::uint16_t;
    const Pairs even = (Pairs(a) & 255) * (Pairs(b) & 255) + (Pairs(c) & 255);
    const Pairs odd = (Pairs(a) >> 8) * (Pairs(b) >> 8) + (Pairs(c) >> 8);
    return ByteVector(even >> 8 | (odd & 0xff00));
#endif
}

/// The numbers 0 to 63, from which a vector loads the index of each of its lanes.
inline constexpr auto lane_numbers = [] {
    std::array<Byte, 64> numbers{};
    for (std::size_t lane = 0; lane < numbers.size(); ++lane) numbers[lane] = static_cast<Byte>(lane);
    return numbers;
}();

/// Loads one byte for each column, and repeats it in all of that column's lanes. It may read 16 bytes from `first`.
HWY_INLINE ByteVector by_column(const Byte* first) {
    if constexpr (lanes <= Section::side) return broadcast(*first);
    return from_highway(
        hn::TableLookupBytes(hn::LoadDup128(Bytes(), first), to_highway(load(lane_numbers.data()) >> 4)));
}

/// Loads one byte for each layer, and repeats those in every column of the vector.
HWY_INLINE ByteVector by_layer(const Byte* first) { return from_highway(hn::LoadDup128(Bytes(), first)); }

/// The lanes whose kind is one of `kinds`.
template <BlockKind... kinds>
HWY_INLINE Mask is(ByteVector kind) {
    return ((kind == broadcast(kinds)) | ...);
}

/// `lanes` blocks, as one vector for each of a block's four bytes.
struct BlockVector {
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

HWY_INLINE void store(const BlockVector& blocks, Block* first) {
    hn::StoreInterleaved4(to_highway(blocks.low), to_highway(blocks.high), to_highway(blocks.heat),
                          to_highway(blocks.amount), Bytes(), reinterpret_cast<Byte*>(first));
}

/// The stride of a row in a plane: its sixteen columns on whole cache lines, and a halo of one column on each side.
inline constexpr int row_bytes = 20 * Section::side;
constexpr int plane_index(int x, int z) { return (z + 1) * row_bytes + (x + 4) * Section::side; }
inline constexpr int plane_bytes = plane_index(0, Section::side + 1) + 64;

/// Four planes of `size` bytes, one for each byte of a block.
template <int size>
struct Planes {
    template <int count>
    HWY_INLINE void split(const void* blocks, int at) {
        const hn::CappedTag<Byte, std::min(count, lanes)> d;
        for (int i = 0; i < count; i += std::min(count, lanes)) {
            hn::Vec<decltype(d)> low, high, heat, amount;
            hn::LoadInterleaved4(d, static_cast<const Byte*>(blocks) + sizeof(Block) * i, low, high, heat, amount);
            hn::StoreU(low, d, bytes[0] + at + i);
            hn::StoreU(high, d, bytes[1] + at + i);
            hn::StoreU(heat, d, bytes[2] + at + i);
            hn::StoreU(amount, d, bytes[3] + at + i);
        }
    }

    template <ByteVector (*read)(const Byte*) = load>
    HWY_INLINE BlockVector at(int index) const {
        return {read(bytes[0] + index), read(bytes[1] + index), read(bytes[2] + index), read(bytes[3] + index)};
    }

    alignas(64) Byte bytes[4][size];
};

/// A section split into planes, with as much of a halo as its rule reads.
struct PlanarSection {
    void gather(const Stencil& stencil) {
        const Stencil::Columns own(stencil, 4, 0);
        for (int z = 0; z < Section::side; ++z) split_row(own, z);
        if (stencil.rule_reach.x > 0) gather_sides(stencil);
        if (stencil.rule_reach.y == 0) return;
        gather_layer({stencil, 4, -1}, Section::side - 1, floor);
        gather_layer({stencil, 4, 1}, 0, ceiling);
    }

    Planes<plane_bytes> planes;
    /// The layers just under and over the section, with one entry for each column.
    Planes<columns_per_section + 64> floor;
    Planes<columns_per_section + 64> ceiling;

private:
    HWY_INLINE void split_row(const Stencil::Columns& from, int z) {
        for (int x = 0; x < Section::side; x += 4) planes.split<64>(from.at(x, z), plane_index(x, z));
    }

    void gather_sides(const Stencil& stencil) {
        constexpr int ends[] = {-1, 0, Section::side, Section::side + 1};
        for (const int chunk : {0, 1, 2, 3, 5, 6, 7, 8}) {
            const Stencil::Columns from(stencil, chunk, 0);
            const int x = ends[chunk % 3];
            for (int z = ends[chunk / 3]; z < ends[chunk / 3 + 1]; ++z)
                x == 0 ? split_row(from, z) : planes.split<Section::side>(from.at(x, z), plane_index(x, z));
        }
    }

    static void gather_layer(const Stencil::Columns& from, int y, Planes<columns_per_section + 64>& to) {
        std::uint32_t layer[columns_per_section];
        for (int column = 0; column < columns_per_section; ++column) layer[column] = from[column][y].bits;
        to.split<columns_per_section>(layer, 0);
    }
};

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
