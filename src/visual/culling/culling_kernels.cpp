#include <algorithm>
#include <bit>
#include <cstring>

#include "visual/culling/frustum_culling.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "visual/culling/culling_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

#include "visual/lod/lod_selection-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

using Vec = hn::Vec<Floats>;

/// The bounding spheres of a page's instances as a structure of arrays, padded with copies of the last. The work on
/// them is done in several short loops: in one long loop, the processor could not see far enough ahead to overlap the
/// vectors.
struct PageSpheres {
    std::size_t count;
    HWY_ALIGN float x[max_page_rows];
    HWY_ALIGN float y[max_page_rows];
    HWY_ALIGN float z[max_page_rows];
    HWY_ALIGN float radius[max_page_rows];
    /// Each instance's bin, as a float that the steps of culling add to.
    HWY_ALIGN float bin[max_page_rows];
};

/// Computes the bounding spheres of one vector's worth of matrices, from the row `i` on.
HWY_INLINE void add_spheres(PageSpheres& page, std::size_t i, const float* matrices, const CullingShape& shape) {
    const Floats d;
    // Twelve floats a matrix are deinterleaved in two steps: the three rows, then the four columns of each.
    HWY_ALIGN float rows[3][4 * max_lanes];
    for (std::size_t column = 0; column < 4 * hn::Lanes(d); column += hn::Lanes(d)) {
        Vec x, y, z;
        hn::LoadInterleaved3(d, matrices + 3 * column, x, y, z);
        hn::Store(x, d, rows[0] + column);
        hn::Store(y, d, rows[1] + column);
        hn::Store(z, d, rows[2] + column);
    }
    Vec ax, bx, cx, px, ay, by, cy, py, az, bz, cz, pz;
    hn::LoadInterleaved4(d, rows[0], ax, bx, cx, px);
    hn::LoadInterleaved4(d, rows[1], ay, by, cy, py);
    hn::LoadInterleaved4(d, rows[2], az, bz, cz, pz);

    // Gershgorin's bound on how much the matrix can stretch: exact without shear, and never too small with it.
    const Vec ab = hn::Abs(dot(ax, ay, az, bx, by, bz));
    const Vec bc = hn::Abs(dot(bx, by, bz, cx, cy, cz));
    const Vec ca = hn::Abs(dot(cx, cy, cz, ax, ay, az));
    const Vec stretch = hn::Max(hn::Max(hn::Add(dot(ax, ay, az, ax, ay, az), hn::Add(ab, ca)),
                                        hn::Add(dot(bx, by, bz, bx, by, bz), hn::Add(ab, bc))),
                                hn::Add(dot(cx, cy, cz, cx, cy, cz), hn::Add(bc, ca)));
    const Vec determinant = dot(ax, ay, az, hn::Sub(hn::Mul(by, cz), hn::Mul(bz, cy)),
                                hn::Sub(hn::Mul(bz, cx), hn::Mul(bx, cz)), hn::Sub(hn::Mul(bx, cy), hn::Mul(by, cx)));
    const vec3& center = shape.center;
    const Vec x = hn::Set(d, center.x), y = hn::Set(d, center.y), z = hn::Set(d, center.z);
    hn::Store(hn::Add(dot(ax, bx, cx, x, y, z), px), d, page.x + i);
    hn::Store(hn::Add(dot(ay, by, cy, x, y, z), py), d, page.y + i);
    hn::Store(hn::Add(dot(az, bz, cz, x, y, z), pz), d, page.z + i);
    hn::Store(hn::Mul(hn::Sqrt(stretch), hn::Set(d, shape.radius)), d, page.radius + i);
    const Vec if_mirrored = hn::Set(d, bins::of(shape.splits_mirrored, 0, 0));
    hn::Store(hn::IfThenElseZero(hn::Lt(determinant, hn::Zero(d)), if_mirrored), d, page.bin + i);
}

HWY_INLINE void find_spheres(PageSpheres& page, const CullingShape& shape, std::span<const LocalToWorld> matrices,
                             LocalToWorld* copy) {
    const Floats d;
    const std::size_t lanes = hn::Lanes(d);
    alignas(LocalToWorld) float last[12 * max_lanes];
    page.count = matrices.size();
    for (std::size_t i = 0; i < matrices.size(); i += lanes) {
        const auto* first = reinterpret_cast<const float*>(&matrices[i]);
        prefetch_lines<(12 * max_lanes + 15) / 16>(first + 12 * max_lanes);
        if (const std::size_t left = matrices.size() - i; left < lanes) {
            if (copy) std::copy_n(&matrices[i], left, copy + i);
            for (std::size_t lane = 0; lane < lanes; ++lane)
                std::memcpy(last + 12 * lane, &matrices[i + std::min(lane, left - 1)], sizeof(LocalToWorld));
            first = last;
        } else if (copy) {
            for (std::size_t at = 0; at < 12 * lanes; at += lanes)
                hn::Stream(hn::LoadU(d, first + at), d, reinterpret_cast<float*>(copy + i) + at);
        }
        add_spheres(page, i, first, shape);
    }
}

HWY_INLINE hn::Mask<Floats> is_finite(const PageSpheres& page, std::size_t i) {
    const Floats d;
    const Vec sum = hn::Add(hn::Add(hn::Load(d, page.x + i), hn::Load(d, page.y + i)),
                            hn::Add(hn::Load(d, page.z + i), hn::Load(d, page.radius + i)));
    return hn::Lt(hn::Abs(sum), hn::Set(d, INFINITY));
}

/// The minimum and the maximum of some values.
HWY_INLINE vec2 range_of(const float* values, std::size_t count) {
    const Floats d;
    Vec low = hn::Load(d, values);
    Vec high = low;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        low = hn::Min(low, hn::Load(d, values + i));
        high = hn::Max(high, hn::Load(d, values + i));
    }
    return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

HWY_INLINE PageBounds bounds_of(const PageSpheres& page) {
    const Floats d;
    auto odd = hn::FirstN(d, 0);
    for (std::size_t i = 0; i < page.count; i += hn::Lanes(d))
        odd = hn::Or(odd, hn::Or(hn::Not(is_finite(page, i)), hn::Gt(hn::Load(d, page.bin + i), hn::Zero(d))));
    const vec2 x = range_of(page.x, page.count), y = range_of(page.y, page.count), z = range_of(page.z, page.count);
    const vec2 radius = range_of(page.radius, page.count);
    return {{{x[0], y[0], z[0]}, {x[1], y[1], z[1]}}, radius[0], radius[1], hn::AllFalse(d, odd)};
}

/// Adds each instance's level of detail to its bin.
HWY_INLINE void add_lods(PageSpheres& page, const RenderView& view, const CullingShape& shape) {
    const Floats d;
    for (std::size_t i = 0; i < page.count && !shape.lod_thresholds.empty(); i += hn::Lanes(d)) {
        const Vec bin = select_lods(shape.lod_thresholds, view, hn::Load(d, page.x + i), hn::Load(d, page.y + i),
                                    hn::Load(d, page.z + i), hn::Load(d, page.radius + i), hn::Load(d, page.bin + i),
                                    bins::of(false, 1, 0));
        hn::Store(bin, d, page.bin + i);
    }
}

/// The sphere-frustum test. Writes how far each sphere reaches into a volume: negative if it is outside. A plane that
/// has the whole page inside is skipped. No simulation depends on the result, so it may use fused multiply-add.
///
/// Memory would be idle meanwhile, so the loop prefetches from `coming` up to `enough`, addresses that need not exist.
HWY_INLINE void test_spheres(const PageSpheres& page, const PageBounds& bounds, const CullingVolume& volume,
                             float* reach, std::uintptr_t& coming, std::uintptr_t enough) {
    const Floats d;
    std::array<vec4, CullingVolume::max_planes + 1> cutting;
    std::size_t count = 0;
    for (const vec4& plane : volume.planes()) {
        cutting[count] = plane;
        count += bounds.is_regular && classify(plane, bounds) == PlaneSide::inside ? 0 : 1;
    }
    cutting[count] = {0, 0, 0, INFINITY};  // Planes are tested in pairs, so pad with one that culls nothing.

    for (std::size_t first = 0; first < std::max<std::size_t>(count, 1); first += 2) {
        const vec4 a = cutting[first];
        const vec4 b = cutting[std::min(first + 1, count)];
        for (std::size_t i = 0; i < page.count; i += hn::Lanes(d)) {
            if (coming < enough) __builtin_prefetch(reinterpret_cast<const void*>(std::exchange(coming, coming + 64)));
            const Vec x = hn::Load(d, page.x + i), y = hn::Load(d, page.y + i), z = hn::Load(d, page.z + i);
            const auto distance = [&](const vec4& p) HWY_ATTR {
                return hn::MulAdd(hn::Set(d, p.x), x,
                                  hn::MulAdd(hn::Set(d, p.y), y, hn::MulAdd(hn::Set(d, p.z), z, hn::Set(d, p.w))));
            };
            const Vec inside = hn::Add(hn::Min(distance(a), distance(b)), hn::Load(d, page.radius + i));
            hn::Store(first == 0 ? inside : hn::Min(hn::Load(d, reach + i), inside), d, reach + i);
        }
    }
}

/// The innermost cascade that each sphere reaches into. All have the same two axes, so one place along each serves.
class InnerCascades {
public:
    explicit InnerCascades(const RenderView& view) : count_(view.cascades.size()) {
        for (std::size_t index = 0; index < count_; ++index) {
            const std::span<const vec4> sides = sides_of(view.cascades[index]);
            right_ = sides[0];
            up_ = sides[2];
            squares_[index] = vec3(sides[1].w - sides[0].w, sides[3].w - sides[2].w, sides[0].w + sides[1].w) / 2.0F;
        }
    }

    HWY_INLINE Vec of(const PageSpheres& page, std::size_t i) const {
        const Floats d;
        Vec innermost = hn::Zero(d);
        if (count_ < 2) return innermost;
        const Vec x = hn::Load(d, page.x + i), y = hn::Load(d, page.y + i), z = hn::Load(d, page.z + i);
        const Vec u = dot(x, y, z, hn::Set(d, right_.x), hn::Set(d, right_.y), hn::Set(d, right_.z));
        const Vec v = dot(x, y, z, hn::Set(d, up_.x), hn::Set(d, up_.y), hn::Set(d, up_.z));
        for (std::size_t index = 1; index < count_; ++index) {
            const vec3& square = squares_[index];
            const Vec off = hn::Max(hn::AbsDiff(u, hn::Set(d, square.x)), hn::AbsDiff(v, hn::Set(d, square.y)));
            const auto reaches = hn::Le(off, hn::Add(hn::Load(d, page.radius + i), hn::Set(d, square.z)));
            innermost = hn::IfThenElse(reaches, hn::Set(d, static_cast<float>(index)), innermost);
        }
        return innermost;
    }

private:
    std::size_t count_;
    vec3 right_{0};
    vec3 up_{0};
    /// The middle of each cascade along the two axes, and half its side.
    std::array<vec3, TierFeatures::max_cascades> squares_{};
};

/// A bit for each of 64 bins from `first` on that is `wanted`.
HWY_INLINE std::uint64_t find_bin(std::span<const std::uint8_t> bins, std::size_t first, std::uint8_t wanted) {
    const hn::CappedTag<std::uint8_t, bins::padding> d;
    std::uint64_t found = 0;
    for (std::size_t i = 0; i < bins::padding; i += hn::Lanes(d)) {
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(d, hn::Eq(hn::LoadU(d, bins.data() + first + i), hn::Set(d, wanted)), bits);
        found |= std::bit_cast<std::uint64_t>(bits) << i;
    }
    const std::size_t left = bins.size() - first;
    return left < bins::padding ? found & ((std::uint64_t{1} << left) - 1) : found;
}

}  // namespace

PageBounds cull_page(const RenderView& view, const CullingShape& shape, std::span<const LocalToWorld> matrices,
                     std::uint8_t* bins, LocalToWorld* copy) {
    if (matrices.empty()) return {};
    PageSpheres page;
    find_spheres(page, shape, matrices, copy);
    const PageBounds bounds = bounds_of(page);
    if (const std::optional<std::uint8_t> bin = cull_whole_page(view, shape, bounds)) {
        std::fill_n(bins, matrices.size(), *bin);
        return bounds;
    }

    add_lods(page, view, shape);
    const bool casts = view.has_shadows() && shape.casts_shadow;
    HWY_ALIGN float in_view[max_page_rows];
    HWY_ALIGN float in_shadow_map[max_page_rows];
    // Prefetch the memory after these matrices, which most often holds the next chunk's.
    auto coming = reinterpret_cast<std::uintptr_t>(matrices.data() + matrices.size());
    const std::uintptr_t enough = coming + matrices.size_bytes();
    test_spheres(page, bounds, view.frustum, in_view, coming, enough);
    if (casts) test_spheres(page, bounds, view.shadow_casters, in_shadow_map, coming, enough);

    const Floats d;
    const hn::Rebind<std::uint8_t, Floats> bytes;
    const InnerCascades cascades(view);
    for (std::size_t i = 0; i < page.count; i += hn::Lanes(d)) {
        const auto seen = hn::Ge(hn::Load(d, in_view + i), hn::Zero(d));
        const auto casting = casts ? hn::Ge(hn::Load(d, in_shadow_map + i), hn::Zero(d)) : hn::FirstN(d, 0);
        const Vec cascade = casts ? cascades.of(page, i) : hn::Zero(d);
        const Vec passes = hn::IfThenElse(seen, hn::Add(hn::Set(d, bins::seen(0)), cascade),
                                          hn::Sub(hn::Set(d, bins::unseen(0)), cascade));
        const Vec bin = hn::IfThenElse(hn::And(is_finite(page, i), hn::Or(seen, casting)),
                                       hn::Add(hn::Load(d, page.bin + i), hn::IfThenElseZero(casting, passes)),
                                       hn::Set(d, bins::hidden));
        hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(hn::RebindToSigned<Floats>(), bin)), bytes, bins + i);
    }
    return bounds;
}

void count_page(std::span<const std::uint8_t> bins, BinCounts& counts) {
    const std::size_t words = (bins.size() + bins::padding - 1) / bins::padding;
    std::array<std::uint64_t, max_page_rows / bins::padding> counted{};
    const auto take = [&](std::uint8_t bin) HWY_ATTR {
        int count = 0;
        for (std::size_t word = 0; word < words; ++word) {
            const std::uint64_t found = find_bin(bins, word * bins::padding, bin);
            counted[word] |= found;
            count += std::popcount(found);
        }
        return static_cast<std::uint16_t>(count);
    };
    counts.size = 0;
    take(bins::hidden);
    for (std::size_t word = 0; word < words;) {
        const std::size_t row = word * bins::padding + std::countr_one(counted[word]);
        if (row >= std::min((word + 1) * bins::padding, bins.size())) {
            ++word;
        } else {
            counts.entries[counts.size++] = {bins[row], take(bins[row])};
        }
    }
}

void list_bin(std::span<const std::uint8_t> bins, std::uint8_t wanted, std::uint32_t first_slot, std::uint32_t* out) {
    for (std::size_t first = 0; first < bins.size(); first += bins::padding) {
        for (std::uint64_t found = find_bin(bins, first, wanted); found != 0; found &= found - 1)
            *out++ = first_slot + static_cast<std::uint32_t>(first + std::countr_zero(found));
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(cull_page);
HWY_EXPORT(count_page);
HWY_EXPORT(list_bin);

PageBounds cull_instances(SimdTarget simd, const RenderView& view, const CullingShape& shape,
                          std::span<const LocalToWorld> matrices, std::uint8_t* bins, LocalToWorld* copy) {
    return SHOAL_SIMD_DISPATCH(simd, cull_page)(view, shape, matrices, bins, copy);
}

void count_bins(SimdTarget simd, std::span<const std::uint8_t> bins, BinCounts& counts) {
    SHOAL_SIMD_DISPATCH(simd, count_page)(bins, counts);
}

void list_slots(SimdTarget simd, std::span<const std::uint8_t> bins, std::uint8_t wanted, std::uint32_t first_slot,
                std::uint32_t* out) {
    SHOAL_SIMD_DISPATCH(simd, list_bin)(bins, wanted, first_slot, out);
}

void finish_copies() { hwy::FlushStream(); }

}  // namespace shoal::detail
#endif
