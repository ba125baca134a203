// What Shoal's Highway kernels share. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_SIMD_LANES_INL
#undef SHOAL_SIMD_LANES_INL
#else
#define SHOAL_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;

/// The number of float lanes in the widest vector that this SIMD target can have.
inline constexpr std::size_t max_lanes = hn::MaxLanes(Floats());

/// Calls `step(d, i)` for the whole vectors of T in [0, count), and then with a one-lane `d` for each item left over.
template <class T = float, class Step>
HWY_INLINE void for_each_vector(std::size_t count, const Step& step) {
    const hn::ScalableTag<T> d;
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) step(d, i);
    for (; i < count; ++i) step(hn::CappedTag<T, 1>(), i);
}

/// Prefetches `lines` cache lines, starting `lead` lines past `position`. The memory need not exist.
template <std::size_t lines, std::size_t lead = 6>
HWY_INLINE void prefetch_lines(const void* position) {
    for (std::size_t line = lead; line < lead + lines; ++line) {
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(position) + 64 * line));
    }
}

/// Prefetches for a loop that streams through an array, a vector of rows in each step, and is now at `row`. The lead
/// covers the latency of main memory.
template <class T>
HWY_INLINE void prefetch_rows(const T* row) {
    if constexpr (max_lanes > 1) prefetch_lines<(sizeof(T) * max_lanes + 63) / 64, 32>(row);
}

/// Prefetches arrays ahead of a reader that moves through them in uneven steps. It asks for each cache line once, and
/// misses none unless the reader leaps.
template <class T, std::size_t count>
class ReadAhead {
public:
    /// Keeps `lead` elements ahead of the reader. The memory need not exist.
    explicit ReadAhead(std::array<const T*, count> arrays, std::size_t lead = 192) : arrays_(arrays), lead_(lead) {}

    /// Notes that the reader has come to `index`.
    HWY_INLINE void reach(std::size_t index) {
        std::size_t next = std::max(next_, index);
        for (; next < index + lead_; next += 64 / sizeof(T)) {
            for (const T* array : arrays_)
                __builtin_prefetch(
                    reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(array) + next * sizeof(T)));
        }
        next_ = next;
    }

private:
    std::array<const T*, count> arrays_;
    std::size_t lead_;
    std::size_t next_ = 0;
};

/// The dot product of two 3D vectors in each lane. It sums in the order that GLM uses, and with no fused multiply-add,
/// which not every target has.
template <class V>
HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) {
    return hn::Add(hn::Add(hn::Mul(ax, bx), hn::Mul(ay, by)), hn::Mul(az, bz));
}

/// Rounds floats of less than 2^22 to whole numbers, and returns lanes that have the low 22 bits of those.
template <class V>
HWY_INLINE auto round_to_low_bits(V values) {
    // From 2^23 to 2^24, floats are one apart.
    const hn::DFromV<V> d;
    return hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), hn::Add(values, hn::Set(d, 0x1.8p23F)));
}

/// A mask of up to 32 lanes as one bit for each, lowest first.
template <class D>
HWY_INLINE std::uint32_t mask_bits(D d, hn::Mask<D> mask) {
#if HWY_TARGET == HWY_WASM
    // Highway does without WebAssembly's own instruction.
    if constexpr (hn::MaxLanes(D()) == 4 && sizeof(hn::TFromD<D>) == 4) return wasm_i32x4_bitmask(mask.raw);
    if constexpr (hn::MaxLanes(D()) == 8 && sizeof(hn::TFromD<D>) == 2) return wasm_i16x8_bitmask(mask.raw);
#endif
    std::uint8_t bytes[8];
    hn::StoreMaskBits(d, mask, bytes);
    hwy::UnsignedFromSize<(hn::MaxLanes(D()) + 7) / 8> bits;
    std::memcpy(&bits, bytes, sizeof bits);
    return bits;
}

/// The numbers of the lanes whose bits are set, packed to the front.
HWY_INLINE auto true_lanes(std::uint32_t bits) {
    const hn::RebindToUnsigned<Floats> d;
    if constexpr (max_lanes > 8) {
        const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8)};
        return hn::CompressBits(hn::Iota(d, 0), bytes);
    } else {
        // Where Compress is no instruction, Highway 1.0 copies a table of its own to the stack for each call.
        alignas(32) static constexpr auto table = [] {
            std::array<std::array<std::uint32_t, 8>, 1 << std::min<std::size_t>(max_lanes, 8)> rows{};
            for (std::size_t row = 0; row < rows.size(); ++row) {
                for (std::size_t left = row, i = 0; left != 0; left &= left - 1)
                    rows[row][i++] = std::countr_zero(left);
            }
            return rows;
        }();
        return hn::Load(d, table[bits].data());
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
