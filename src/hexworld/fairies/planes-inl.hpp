// A section taken apart into one plane for each byte of a block, so that a vector holds a field of four whole columns
// and not the blocks of one. The vectors are the compiler's own, for their operators, and since a struct may not hold
// Highway's. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_HEXWORLD_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_PLANES_INL
#undef SHOAL_HEXWORLD_PLANES_INL
#else
#define SHOAL_HEXWORLD_PLANES_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstring>

#include "hexworld/fairies/site.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);

using Byte = std::uint8_t;
using Bytes = hn::CappedTag<Byte, HWY_HAVE_SCALABLE ? 16 : 64>;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Bytes()));

using Wide [[gnu::vector_size(lanes)]] = Byte;
/// What a comparison gives.
using Mask = decltype(Wide{} == 0);

HWY_INLINE Wide load(const Byte* first) {
    Wide value;
    std::memcpy(&value, first, lanes);
    return value;
}

HWY_INLINE Wide from_highway(hn::Vec<Bytes> vector) {
    HWY_ALIGN Byte bytes[lanes];
    hn::Store(vector, Bytes(), bytes);
    return load(bytes);
}
HWY_INLINE hn::Vec<Bytes> to_highway(Wide value) { return hn::LoadU(Bytes(), reinterpret_cast<const Byte*>(&value)); }

HWY_INLINE Wide all(int value) { return Wide{} + static_cast<Byte>(value); }
HWY_INLINE Wide all(BlockKind kind) { return all(static_cast<int>(kind)); }
HWY_INLINE Wide most(Wide a, Wide b) { return a > b ? a : b; }
HWY_INLINE Wide least(Wide a, Wide b) { return a < b ? a : b; }
/// How far `a` is over `b`, or 0.
HWY_INLINE Wide over(Wide a, Wide b) { return most(a, b) - b; }
HWY_INLINE Wide only(Mask where, Wide value) { return where ? value : Wide{}; }
HWY_INLINE bool any(Wide value) { return !hn::AllTrue(Bytes(), hn::Eq(to_highway(value), hn::Zero(Bytes()))); }

/// (a * b + c) / 256.
HWY_INLINE Wide scaled(Wide a, Wide b, Wide c) {
#if HWY_TARGET == HWY_SCALAR
    return all((a[0] * b[0] + c[0]) >> 8);
#else
    using Pairs [[gnu::vector_size(lanes)]] = std::uint16_t;
    const Pairs even = (Pairs(a) & 255) * (Pairs(b) & 255) + (Pairs(c) & 255);
    const Pairs odd = (Pairs(a) >> 8) * (Pairs(b) >> 8) + (Pairs(c) >> 8);
    return Wide(even >> 8 | (odd & 0xff00));
#endif
}

/// For each lane, from the first of a column on.
inline constexpr auto lane_numbers = [] {
    std::array<Byte, 64> numbers{};
    for (std::size_t lane = 0; lane < numbers.size(); ++lane) numbers[lane] = static_cast<Byte>(lane);
    return numbers;
}();

/// One byte for each column, in all its lanes. It reads 16.
HWY_INLINE Wide by_column(const Byte* first) {
    if constexpr (lanes <= Section::side) return all(*first);
    return from_highway(
        hn::TableLookupBytes(hn::LoadDup128(Bytes(), first), to_highway(load(lane_numbers.data()) >> 4)));
}

/// One byte for each layer, in every column.
HWY_INLINE Wide by_layer(const Byte* first) { return from_highway(hn::LoadDup128(Bytes(), first)); }

template <BlockKind... kinds>
HWY_INLINE Mask is(Wide kind) {
    return ((kind == all(kinds)) | ...);
}

/// As many blocks as there are lanes.
struct Blocks {
    HWY_INLINE Wide kind() const { return low & 63; }
    /// The kind, where the constituent is water. Elsewhere it is no kind.
    HWY_INLINE Wide wet() const {
        return (high & 0xf8) == all(static_cast<int>(BlockKind::water) << 3) ? kind() : all(64);
    }
    HWY_INLINE Wide pressure() const { return low >> 6 | (high & 7) << 2; }

    HWY_INLINE Blocks with_kind(Wide kind) const { return {(low & 0xc0) | kind, high, heat, amount}; }
    HWY_INLINE Blocks with_pressure(Wide metres) const {
        return {kind() | metres << 6, (high & 0xf8) | metres >> 2, heat, amount};
    }
    // A loss wraps round.
    HWY_INLINE Blocks gain_heat(Wide more) const { return {low, high, heat + more, amount}; }
    HWY_INLINE Blocks gain(Wide more) const { return {low, high, heat, amount + more}; }

    Wide low, high, heat, amount;
};

HWY_INLINE Blocks pick(Mask where, const Blocks& a, const Blocks& b) {
    return {where ? a.low : b.low, where ? a.high : b.high, where ? a.heat : b.heat, where ? a.amount : b.amount};
}

HWY_INLINE void store(const Blocks& blocks, Block* first) {
    hn::StoreInterleaved4(to_highway(blocks.low), to_highway(blocks.high), to_highway(blocks.heat),
                          to_highway(blocks.amount), Bytes(), reinterpret_cast<Byte*>(first));
}

/// A row has its sixteen columns on whole cache lines, and one more on each side.
inline constexpr int row_bytes = 20 * Section::side;
constexpr int plane_index(int x, int z) { return (z + 1) * row_bytes + (x + 4) * Section::side; }
inline constexpr int plane_bytes = plane_index(0, Section::side + 1) + 64;

/// Four planes of so many bytes.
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

    template <Wide (*read)(const Byte*) = load>
    HWY_INLINE Blocks at(int index) const {
        return {read(bytes[0] + index), read(bytes[1] + index), read(bytes[2] + index), read(bytes[3] + index)};
    }

    alignas(64) Byte bytes[4][size];
};

struct Neighborhood {
    void gather(const Site& site) {
        const Site::Columns own(site, 4, 0);
        for (int z = 0; z < Section::side; ++z) split_row(own, z);
        if (site.looks.x > 0) gather_sides(site);
        if (site.looks.y == 0) return;
        gather_layer({site, 4, -1}, Section::side - 1, floor);
        gather_layer({site, 4, 1}, 0, ceiling);
    }

    Planes<plane_bytes> planes;
    /// The layers just under and over the section, by column.
    Planes<columns_a_section + 64> floor;
    Planes<columns_a_section + 64> ceiling;

private:
    HWY_INLINE void split_row(const Site::Columns& from, int z) {
        for (int x = 0; x < Section::side; x += 4) planes.split<64>(from.at(x, z), plane_index(x, z));
    }

    void gather_sides(const Site& site) {
        constexpr int ends[] = {-1, 0, Section::side, Section::side + 1};
        for (const int chunk : {0, 1, 2, 3, 5, 6, 7, 8}) {
            const Site::Columns from(site, chunk, 0);
            const int x = ends[chunk % 3];
            for (int z = ends[chunk / 3]; z < ends[chunk / 3 + 1]; ++z)
                x == 0 ? split_row(from, z) : planes.split<Section::side>(from.at(x, z), plane_index(x, z));
        }
    }

    static void gather_layer(const Site::Columns& from, int y, Planes<columns_a_section + 64>& to) {
        std::uint32_t layer[columns_a_section];
        for (int column = 0; column < columns_a_section; ++column) layer[column] = from[column][y].bits;
        to.split<columns_a_section>(layer, 0);
    }
};

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
