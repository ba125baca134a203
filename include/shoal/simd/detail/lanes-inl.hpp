// What Shoal's Highway kernels share. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_SIMD_LANES_INL
#undef SHOAL_SIMD_LANES_INL
#else
#define SHOAL_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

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

/// Prefetches `lines` cache lines, starting six lines past `position`. The memory need not exist.
template <std::size_t lines>
HWY_INLINE void prefetch_lines(const void* position) {
    constexpr std::size_t lead = 6;
    for (std::size_t line = lead; line < lead + lines; ++line) {
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(position) + 64 * line));
    }
}

/// The dot product of two 3D vectors in each lane. It sums in the order that GLM uses, and with no fused multiply-add,
/// which not every target has.
template <class V>
HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) {
    return hn::Add(hn::Add(hn::Mul(ax, bx), hn::Mul(ay, by)), hn::Mul(az, bz));
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
