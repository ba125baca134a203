#include <algorithm>
#include <cstring>

#include "visual/culling.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "visual/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

using Vec = hn::Vec<Floats>;

/// A bounding sphere in each lane.
struct Spheres {
    Vec x, y, z, radius;
    hn::Mask<Floats> mirrored;
};

HWY_INLINE Spheres spheres_of(const float* matrices, vec3 center, float radius) {
    const Floats d;
    // Twelve values an entity are taken apart in two steps: the three rows, then the four columns of each.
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
    const Vec x = hn::Set(d, center.x), y = hn::Set(d, center.y), z = hn::Set(d, center.z);
    return {hn::Add(dot(ax, bx, cx, x, y, z), px), hn::Add(dot(ay, by, cy, x, y, z), py),
            hn::Add(dot(az, bz, cz, x, y, z), pz), hn::Mul(hn::Sqrt(stretch), hn::Set(d, radius)),
            hn::Lt(determinant, hn::Zero(d))};
}

HWY_INLINE hn::Mask<Floats> touches(const Spheres& spheres, std::span<const vec4> planes) {
    const Floats d;
    Vec least = hn::Set(d, INFINITY);
    for (const vec4& plane : planes) {
        const Vec along =
            dot(hn::Set(d, plane.x), hn::Set(d, plane.y), hn::Set(d, plane.z), spheres.x, spheres.y, spheres.z);
        least = hn::Min(least, hn::Add(along, hn::Set(d, plane.w)));
    }
    return hn::Ge(least, hn::Neg(spheres.radius));
}

/// As floats.
HWY_INLINE Vec bins_of(const Spheres& spheres, hn::Mask<Floats> finite, const View& view,
                       const Silhouette& silhouette) {
    const Floats d;
    const auto seen = touches(spheres, view.seen.planes());
    const auto casting =
        view.has_shadows() && silhouette.casts_shadow ? touches(spheres, view.casting.planes()) : hn::FirstN(d, 0);
    Vec bin = hn::IfThenElseZero(casting, hn::IfThenElse(seen, hn::Set(d, bins::both), hn::Set(d, bins::casting_only)));

    const Vec x = hn::Sub(spheres.x, hn::Set(d, view.eye.x));
    const Vec y = hn::Sub(spheres.y, hn::Set(d, view.eye.y));
    const Vec z = hn::Sub(spheres.z, hn::Set(d, view.eye.z));
    const Vec distance = view.orthographic ? hn::Set(d, 1) : hn::Sqrt(dot(x, y, z, x, y, z));
    const Vec across = hn::Mul(spheres.radius, hn::Set(d, 2 * view.pixels));
    for (const float pixels : silhouette.level_pixels) {
        const auto coarser = hn::Le(across, hn::Mul(hn::Set(d, pixels), distance));
        bin = hn::Add(bin, hn::IfThenElseZero(coarser, hn::Set(d, bins::of(false, 1, 0))));
    }
    const float if_mirrored = bins::of(silhouette.has_sides, 0, 0);
    bin = hn::Add(bin, hn::IfThenElseZero(spheres.mirrored, hn::Set(d, if_mirrored)));
    return hn::IfThenElse(hn::And(finite, hn::Or(seen, casting)), bin, hn::Set(d, bins::hidden));
}

}  // namespace

Extent cull_page(const View& view, const Silhouette& silhouette, std::span<const LocalToWorld> matrices,
                 std::uint8_t* bins, LocalToWorld* copy) {
    const Floats d;
    const hn::Rebind<std::int32_t, Floats> ints;
    const hn::Rebind<std::uint8_t, Floats> bytes;
    const std::size_t lanes = hn::Lanes(d);
    const Vec most = hn::Set(d, INFINITY);
    Spheres low{most, most, most, most, {}};
    Spheres high{hn::Neg(most), hn::Neg(most), hn::Neg(most), hn::Neg(most), {}};
    auto odd = hn::FirstN(d, 0);

    alignas(LocalToWorld) float last[12 * max_lanes];
    for (std::size_t i = 0; i < matrices.size(); i += lanes) {
        const auto* first = reinterpret_cast<const float*>(&matrices[i]);
        if (const std::size_t left = matrices.size() - i; left < lanes) {
            if (copy) std::copy_n(&matrices[i], left, copy + i);
            for (std::size_t lane = 0; lane < lanes; ++lane)
                std::memcpy(last + 12 * lane, &matrices[i + std::min(lane, left - 1)], sizeof(LocalToWorld));
            first = last;
        } else if (copy) {
            for (std::size_t at = 0; at < 12 * lanes; at += lanes)
                hn::Stream(hn::LoadU(d, first + at), d, reinterpret_cast<float*>(copy + i) + at);
        }

        const Spheres spheres = spheres_of(first, silhouette.center, silhouette.radius);
        const auto finite =
            hn::Lt(hn::Abs(hn::Add(hn::Add(spheres.x, spheres.y), hn::Add(spheres.z, spheres.radius))), most);
        hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(ints, bins_of(spheres, finite, view, silhouette))), bytes,
                   bins + i);

        odd = hn::Or(odd, hn::Or(hn::Not(finite), spheres.mirrored));
        for (const auto field : {&Spheres::x, &Spheres::y, &Spheres::z, &Spheres::radius}) {
            low.*field = hn::Min(low.*field, spheres.*field);
            high.*field = hn::Max(high.*field, spheres.*field);
        }
    }
    const auto least_of = [&](Vec values) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(d, values)); };
    const auto most_of = [&](Vec values) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(d, values)); };
    return {{{least_of(low.x), least_of(low.y), least_of(low.z)}, {most_of(high.x), most_of(high.y), most_of(high.z)}},
            least_of(low.radius),
            most_of(high.radius),
            hn::AllFalse(d, odd)};
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(cull_page);

Extent cull_instances(SimdTarget simd, const View& view, const Silhouette& silhouette,
                      std::span<const LocalToWorld> matrices, std::uint8_t* bins, LocalToWorld* copy) {
    return SHOAL_SIMD_DISPATCH(simd, cull_page)(view, silhouette, matrices, bins, copy);
}

void finish_copies() { hwy::FlushStream(); }

}  // namespace shoal::detail
#endif
