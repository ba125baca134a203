// SIMD vectors over the planes of a section, each of which holds one byte of one, two or four whole columns. The
// vectors are the compiler's own, for their operators, and since a struct may not hold Highway's. Include this file
// after <hwy/highway.h>; the guard lets it in once for each SIMD target.
#if defined(SHOAL_HEXWORLD_BYTE_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_BYTE_VECTOR_INL
#undef SHOAL_HEXWORLD_BYTE_VECTOR_INL
#else
#define SHOAL_HEXWORLD_BYTE_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstring>

#include "hexworld/blocks/column_groups.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Byte = std::uint8_t;
using Bytes = hn::CappedTag<Byte, HWY_HAVE_SCALABLE ? Section::side : group_size>;
/// The blocks in a vector. The scalar target has a whole column too, which the compiler lowers as it can.
inline constexpr int lanes = std::max(static_cast<int>(hn::MaxLanes(Bytes())), Section::side);

/// A SIMD vector of bytes: one field of `lanes` blocks.
using ByteVector [[gnu::vector_size(lanes)]] = Byte;
/// The result of comparing two byte vectors: all bits set in the lanes where the comparison holds.
using Mask = decltype(ByteVector{} == 0);

// The bits of a ByteVector, seen as wider lanes.
using Uint16Vector [[gnu::vector_size(lanes)]] = std::uint16_t;
using Int16Vector [[gnu::vector_size(lanes)]] = std::int16_t;
using Int32Vector [[gnu::vector_size(lanes)]] = std::int32_t;
using Uint64Vector [[gnu::vector_size(lanes)]] = std::uint64_t;

/// Reverses each run of `size` lanes on a big-endian processor, and does nothing on any other.
template <int size>
HWY_INLINE ByteVector in_little_endian(ByteVector value) {
    if constexpr (std::endian::native == std::endian::little) return value;
    ByteVector reversed{};
    for (int lane = 0; lane < lanes; ++lane) reversed[lane] = value[lane ^ (size - 1)];
    return reversed;
}
/// `join` makes wider lanes of runs of bytes, with the first byte lowest, and `split` takes them apart again.
template <class Wide>
HWY_INLINE Wide join(ByteVector value) {
    return Wide(in_little_endian<sizeof(Wide{}[0])>(value));
}
template <class Wide>
HWY_INLINE ByteVector split(Wide value) {
    return in_little_endian<sizeof(value[0])>(ByteVector(value));
}

HWY_INLINE ByteVector load(const void* first) {
    ByteVector value;
    std::memcpy(&value, first, lanes);
    return value;
}
HWY_INLINE void store(ByteVector value, Byte* first) { std::memcpy(first, &value, lanes); }

HWY_INLINE ByteVector broadcast(int value) { return ByteVector{} + static_cast<Byte>(value); }
HWY_INLINE ByteVector broadcast(BlockKind kind) { return broadcast(static_cast<int>(kind)); }
HWY_INLINE ByteVector max(ByteVector a, ByteVector b) { return a > b ? a : b; }
HWY_INLINE ByteVector min(ByteVector a, ByteVector b) { return a < b ? a : b; }
HWY_INLINE ByteVector zero_unless(Mask where, ByteVector value) { return where ? value : ByteVector{}; }

/// The index of each lane.
HWY_INLINE ByteVector lane_numbers() {
    static constexpr auto numbers = [] {
        std::array<Byte, lanes> all{};
        for (int lane = 0; lane < lanes; ++lane) all[lane] = static_cast<Byte>(lane);
        return all;
    }();
    return load(numbers.data());
}

// The operations that the compiler's vectors lack:
//
//     saturating_sub(a, b)     `a - b`, or 0 where `b` is greater.
//     bits_of(value)           A bit for each lane that is not 0.
//     by_layer(first)          Loads one byte for each layer, and repeats those in every column.
//     look_up(table, index)    The entries of a `by_layer` table. Each index must be under 16.
//     from_above(own, over)    Each lane gets the layer above its own, and the top one the lowest of `over`.
//     from_below(own, under)   Each lane gets the layer below its own, and the lowest one the top of `under`.
//     dot_pairs(a, b)          The products of 16-bit lanes, added two by two.

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE ByteVector saturating_sub(ByteVector a, ByteVector b) { return max(a, b) - b; }
HWY_INLINE std::uint64_t bits_of(ByteVector value) {
    // The multiplication moves the lowest bit of each of eight bytes into the highest byte.
    const Uint64Vector halves = join<Uint64Vector>(zero_unless(value != 0, broadcast(1))) * 0x0102040810204080 >> 56;
    return halves[0] | halves[1] << 8;
}
HWY_INLINE ByteVector by_layer(const Byte* first) { return load(first); }
HWY_INLINE ByteVector look_up(ByteVector table, ByteVector index) {
    const auto entries = std::bit_cast<std::array<Byte, lanes>>(table);
    const auto indices = std::bit_cast<std::array<Byte, lanes>>(index);
    // Whole words are put together first, since compilers set single lanes through memory.
    std::uint64_t halves[2] = {};
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) halves[lane / 8] |= std::uint64_t{entries[indices[lane]]} << lane % 8 * 8;
    return split(Uint64Vector{halves[0], halves[1]});
}
HWY_INLINE ByteVector from_above(ByteVector own, ByteVector over) {
    const auto halves = join<Uint64Vector>(own);
    return split(halves >> 8 | Uint64Vector{halves[1], join<Uint64Vector>(over)[0]} << 56);
}
HWY_INLINE ByteVector from_below(ByteVector own, ByteVector under) {
    const auto halves = join<Uint64Vector>(own);
    return split(halves << 8 | Uint64Vector{join<Uint64Vector>(under)[1], halves[0]} >> 56);
}
HWY_INLINE Int32Vector dot_pairs(Int16Vector a, Int16Vector b) {
    Int32Vector sums{};
    for (int i = 0; i < lanes / 4; ++i) sums[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return sums;
}

#else

HWY_INLINE ByteVector from_highway(hn::Vec<Bytes> vector) {
    HWY_ALIGN Byte bytes[lanes];
    hn::Store(vector, Bytes(), bytes);
    return load(bytes);
}
HWY_INLINE hn::Vec<Bytes> to_highway(ByteVector value) {
    return hn::LoadU(Bytes(), reinterpret_cast<const Byte*>(&value));
}

HWY_INLINE ByteVector saturating_sub(ByteVector a, ByteVector b) {
    return from_highway(hn::SaturatedSub(to_highway(a), to_highway(b)));
}
HWY_INLINE std::uint64_t bits_of(ByteVector value) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Bytes(), hn::Ne(to_highway(value), hn::Zero(Bytes())), reinterpret_cast<Byte*>(&bits));
    return std::endian::native == std::endian::little ? bits : __builtin_bswap64(bits);
}
HWY_INLINE ByteVector by_layer(const Byte* first) { return from_highway(hn::LoadDup128(Bytes(), first)); }
HWY_INLINE ByteVector look_up(ByteVector table, ByteVector index) {
    return from_highway(hn::TableLookupBytes(to_highway(table), to_highway(index)));
}
HWY_INLINE ByteVector from_above(ByteVector own, ByteVector over) {
    return from_highway(hn::CombineShiftRightBytes<1>(Bytes(), to_highway(over), to_highway(own)));
}
HWY_INLINE ByteVector from_below(ByteVector own, ByteVector under) {
    return from_highway(hn::CombineShiftRightBytes<15>(Bytes(), to_highway(own), to_highway(under)));
}
HWY_INLINE Int32Vector dot_pairs(Int16Vector a, Int16Vector b) {
    const hn::Repartition<std::int16_t, Bytes> narrow;
    const hn::Repartition<std::int32_t, Bytes> wide;
    auto second = hn::Zero(wide);
    const auto first = hn::ReorderWidenMulAccumulate(wide, hn::BitCast(narrow, to_highway(ByteVector(a))),
                                                     hn::BitCast(narrow, to_highway(ByteVector(b))), second, second);
    return Int32Vector(from_highway(hn::BitCast(Bytes(), hn::Add(first, second))));
}

#endif

HWY_INLINE bool any(ByteVector value) { return bits_of(value) != 0; }

/// The bits that are set in at least one lane.
HWY_INLINE Byte in_any_lane(ByteVector value) {
    std::uint64_t bits = 0;
    for (int i = 0; i < lanes / 8; ++i) bits |= Uint64Vector(value)[i];
    for (const int shift : {32, 16, 8}) bits |= bits >> shift;
    return static_cast<Byte>(bits);
}

/// The columns of `west` and then of `east`, from the one with the number `first` on.
template <int first, int... words>
HWY_INLINE ByteVector columns_from(ByteVector west, ByteVector east, std::integer_sequence<int, words...> /*all*/) {
    return ByteVector(__builtin_shufflevector(Uint64Vector(west), Uint64Vector(east), 2 * first + words...));
}
/// Each column gets its neighbour to the east, and the last one the first column of `east`.
HWY_INLINE ByteVector from_east(ByteVector own, ByteVector east) {
    return columns_from<1>(own, east, std::make_integer_sequence<int, lanes / 8>());
}
/// Each column gets its neighbour to the west, and the first one the last column of `west`.
HWY_INLINE ByteVector from_west(ByteVector own, ByteVector west) {
    return columns_from<lanes / Section::side - 1>(west, own, std::make_integer_sequence<int, lanes / 8>());
}

/// Repeats a byte in all lanes of each column. The first column gets the lowest of `bytes`.
HWY_INLINE ByteVector by_column(std::uint32_t bytes) {
    if constexpr (lanes == Section::side) return broadcast(static_cast<int>(bytes & 255));
    return look_up(split(Int32Vector{} + static_cast<std::int32_t>(bytes)), lane_numbers() >> 4);
}

/// (a * b + c) / 256 in each lane, worked out in 16 bits.
HWY_INLINE ByteVector scaled(ByteVector a, ByteVector b, ByteVector c) {
    const Uint16Vector even = (Uint16Vector(a) & 255) * (Uint16Vector(b) & 255) + (Uint16Vector(c) & 255);
    const Uint16Vector odd = (Uint16Vector(a) >> 8) * (Uint16Vector(b) >> 8) + (Uint16Vector(c) >> 8);
    return ByteVector(even >> 8 | (odd & 0xff00));
}

/// Like `look_up`, but an index from 16 to 127 gives 0.
HWY_INLINE ByteVector look_up_or_0(ByteVector table, ByteVector index) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
    // x86 goes by the low four bits of an index, and gives 0 if its highest bit is set.
    return from_highway(hn::TableLookupBytesOr0(to_highway(table), to_highway(index + 0x70)));
#else
    return zero_unless(index < 16, look_up(table, index & 15));
#endif
}

/// The lanes whose kind is one of `kinds`. A lane may have any number under 128.
template <BlockKind... kinds>
HWY_INLINE Mask is(ByteVector kind) {
    constexpr KindSet wanted{kinds...};
    if constexpr (HWY_TARGET != HWY_SCALAR && sizeof...(kinds) > 1 && wanted.bits >> 16 == 0) {
        static constexpr auto table = [] {
            std::array<Byte, 16> all{};
            ((all[static_cast<int>(kinds)] = 1), ...);
            return all;
        }();
        return look_up_or_0(by_layer(table.data()), kind) != 0;
    } else {
        return ((kind == broadcast(kinds)) | ...);
    }
}

/// The bit that the kind in each lane of the lowest plane has within its byte of a KindSet.
HWY_INLINE ByteVector bit_of_kind(ByteVector low) {
    if constexpr (HWY_TARGET == HWY_SCALAR) {
        ByteVector bit = (low & 1) + 1;
        bit = (low & 2) == 0 ? bit : bit << 2;
        return (low & 4) == 0 ? bit : bit << 4;
    }
    return look_up(split(Uint64Vector{} + 0x8040201008040201), low & 7);
}

/// For lanes of the lowest plane: not 0 where the kind is one of `kinds`.
HWY_INLINE ByteVector among(ByteVector low, KindSet kinds) {
    if constexpr (HWY_TARGET == HWY_SCALAR) {
        // Without a shuffle instruction, comparing with each byte's number is quicker than looking up.
        ByteVector bytes{};
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i)
            bytes |= ByteVector((low & 0x38) == broadcast(8 * i)) & broadcast(static_cast<Byte>(kinds.bits >> 8 * i));
        return bytes & bit_of_kind(low);
    }
    return look_up(split(Uint64Vector{} + kinds.bits), low >> 3 & 7) & bit_of_kind(low);
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
