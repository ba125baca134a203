// Floats and 3D vectors in SIMD lanes, with operators. They are the compiler's own vectors, since a struct may not hold
// Highway's. Include it after <hwy/highway.h>; the guard lets it in once for each target.
#if defined(SHOAL_PHYSICS_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_PHYSICS_WIDE_INL
#undef SHOAL_PHYSICS_WIDE_INL
#else
#define SHOAL_PHYSICS_WIDE_INL
#endif

#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>
#include "physics/solver/constraint_block.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

using WideTag = hn::CappedTag<float, HWY_HAVE_SCALABLE ? 4 : ConstraintBlock::width>;
inline constexpr std::size_t wide_lanes = hn::MaxLanes(WideTag());

using Wide [[gnu::vector_size(wide_lanes * sizeof(float))]] = float;
using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;

struct Wide3 {
    Wide x, y, z;
};

HWY_INLINE Wide splat(float value) { return value - Wide{}; }
HWY_INLINE Wide wide_max(Wide a, Wide b) { return a > b ? a : b; }
HWY_INLINE Wide wide_min(Wide a, Wide b) { return a < b ? a : b; }
/// 1 / value, or 0 where the value is too small to invert.
HWY_INLINE Wide reciprocal(Wide value) { return value > 1e-30F ? 1 / value : Wide{}; }

HWY_INLINE Wide wide_sqrt(Wide value) {
    HWY_ALIGN float lanes[wide_lanes];
    std::memcpy(lanes, &value, sizeof value);
    hn::Store(hn::Sqrt(hn::Load(WideTag(), lanes)), WideTag(), lanes);
    std::memcpy(&value, lanes, sizeof value);
    return value;
}

HWY_INLINE Wide3 operator+(const Wide3& a, const Wide3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Wide3 operator-(const Wide3& a, const Wide3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Wide3 operator*(const Wide3& a, Wide s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Wide dot(const Wide3& a, const Wide3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Wide3 cross(const Wide3& a, const Wide3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Loads and stores the `wide_lanes` lanes of a ConstraintBlock that start at `first`.
struct LaneRange {
    std::size_t first;

    HWY_INLINE Wide operator()(const ConstraintBlock::Scalars& from) const {
        Wide value;
        std::memcpy(&value, from.lanes + first, sizeof value);
        return value;
    }
    HWY_INLINE Wide3 operator()(const ConstraintBlock::Vectors& from) const {
        return {(*this)(from.x), (*this)(from.y), (*this)(from.z)};
    }
    HWY_INLINE void put(ConstraintBlock::Scalars& to, Wide value) const {
        std::memcpy(to.lanes + first, &value, sizeof value);
    }
    HWY_INLINE void put(ConstraintBlock::Vectors& to, const Wide3& value) const {
        put(to.x, value.x);
        put(to.y, value.y);
        put(to.z, value.z);
    }
};

/// Interleaves elements of `a` and `b`, as an unpack instruction does. Eight lanes count as two groups of four.
template <int i0, int i1, int i2, int i3, class W>
HWY_INLINE W interleave(W a, W b) {
    if constexpr (sizeof(W) == sizeof(Quad)) {
        return __builtin_shufflevector(a, b, i0, 4 + i1, i2, 4 + i3);
    } else {
        return __builtin_shufflevector(a, b, i0, 8 + i1, i2, 8 + i3, 4 + i0, 12 + i1, 4 + i2, 12 + i3);
    }
}

/// Transposes the 4x4 matrix whose rows are a, b, c and d, in each group of four lanes.
template <class W>
HWY_INLINE void transpose(W& a, W& b, W& c, W& d) {
    const W ac_low = interleave<0, 0, 1, 1>(a, c), ac_high = interleave<2, 2, 3, 3>(a, c);
    const W bd_low = interleave<0, 0, 1, 1>(b, d), bd_high = interleave<2, 2, 3, 3>(b, d);
    a = interleave<0, 0, 1, 1>(ac_low, bd_low);
    b = interleave<2, 2, 3, 3>(ac_low, bd_low);
    c = interleave<0, 0, 1, 1>(ac_high, bd_high);
    d = interleave<2, 2, 3, 3>(ac_high, bd_high);
}

HWY_INLINE Quad quad_at(const std::byte* place) {
    Quad quad;
    std::memcpy(&quad, place, sizeof quad);
    return quad;
}

/// For each lane, the address of the struct to gather from.
using Records = std::array<const std::byte*, wide_lanes>;

struct Wide4 {
    Wide3 xyz;
    Wide w;
};

/// Reads the four floats at `offset` in each lane's record, and transposes them into lanes.
template <class W = Wide>
HWY_INLINE Wide4 gather(const Records& records, std::size_t offset) {
    if constexpr (sizeof(W) == sizeof(float)) {
        const Quad quad = quad_at(records[0] + offset);
        return {{W{quad[0]}, W{quad[1]}, W{quad[2]}}, W{quad[3]}};
    } else {
        const auto row = [&](auto i) HWY_ATTR -> W {
            if constexpr (sizeof(W) == sizeof(Quad)) {
                return quad_at(records[i] + offset);
            } else {
                return __builtin_shufflevector(quad_at(records[i] + offset), quad_at(records[i + 4] + offset), 0, 1, 2,
                                               3, 4, 5, 6, 7);
            }
        };
        W x = row(0U), y = row(1U), z = row(2U), w = row(3U);
        transpose(x, y, z, w);
        return {{x, y, z}, w};
    }
}

/// Writes each lane's vector, and a zero after it, at `offset` in that lane's record.
template <class W = Wide>
HWY_INLINE void scatter(const std::array<std::byte*, wide_lanes>& records, std::size_t offset, const Wide3& value) {
    W x = value.x, y = value.y, z = value.z, w{};
    const auto write = [&](std::size_t lane, Quad quad)
                           HWY_ATTR { std::memcpy(records[lane] + offset, &quad, sizeof quad); };
    if constexpr (sizeof(W) == sizeof(float)) {
        write(0, Quad{x[0], y[0], z[0], w[0]});
    } else {
        transpose(x, y, z, w);
        const auto row = [&](std::size_t i, auto both) HWY_ATTR {
            write(i, __builtin_shufflevector(both, both, 0, 1, 2, 3));
            if constexpr (sizeof both > sizeof(Quad)) write(i + 4, __builtin_shufflevector(both, both, 4, 5, 6, 7));
        };
        row(0, x);
        row(1, y);
        row(2, z);
        row(3, w);
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
