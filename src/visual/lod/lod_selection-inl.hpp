// The SIMD form of `select_lod_in_view` in lod_selection.hpp. Include it after <hwy/highway.h>; the guard lets it in
// once for each instruction set.
#if defined(SHOAL_VISUAL_LOD_SELECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_VISUAL_LOD_SELECTION_INL
#undef SHOAL_VISUAL_LOD_SELECTION_INL
#else
#define SHOAL_VISUAL_LOD_SELECTION_INL
#endif

#include <shoal/simd/detail/lanes-inl.hpp>
#include <shoal/visual/render_view.hpp>

#include <span>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Chooses the level of detail for a vector of bounding spheres, and returns `base + step * LOD` in each lane.
HWY_INLINE hn::Vec<Floats> select_lods(std::span<const float> thresholds, const RenderView& view,
                                       hn::Vec<Floats> center_x, hn::Vec<Floats> center_y, hn::Vec<Floats> center_z,
                                       hn::Vec<Floats> radius, hn::Vec<Floats> base, float step) {
    const Floats d;
    const auto x = hn::Sub(center_x, hn::Set(d, view.eye.x));
    const auto y = hn::Sub(center_y, hn::Set(d, view.eye.y));
    const auto z = hn::Sub(center_z, hn::Set(d, view.eye.z));
    const auto distance = view.orthographic ? hn::Set(d, 1) : hn::Sqrt(dot(x, y, z, x, y, z));
    const auto diameter = hn::Mul(radius, hn::Set(d, 2 * view.lod_scale));
    for (const float pixels : thresholds) {
        const auto coarser = hn::Le(diameter, hn::Mul(hn::Set(d, pixels), distance));
        base = hn::Add(base, hn::IfThenElseZero(coarser, hn::Set(d, step)));
    }
    return base;
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
