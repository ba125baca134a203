#include "visual/culling/frustum_culling.hpp"

#include <algorithm>

#include "visual/lod/lod_selection.hpp"

namespace shoal::detail {
namespace {

PlaneSide classify(std::span<const vec4> planes, const PageBounds& bounds) {
    PlaneSide least = PlaneSide::inside;
    for (const vec4& plane : planes) least = std::min(least, detail::classify(plane, bounds));
    return least;
}

}  // namespace

std::optional<std::uint8_t> cull_whole_page(const RenderView& view, const CullingShape& shape,
                                            const PageBounds& bounds) {
    if (!bounds.is_regular) return std::nullopt;
    const PlaneSide seen = classify(view.frustum.planes(), bounds);
    if (seen == PlaneSide::straddling) return std::nullopt;
    const PlaneSide casting =
        view.has_shadows() && shape.casts_shadow ? classify(view.shadow_casters.planes(), bounds) : PlaneSide::outside;
    if (casting == PlaneSide::straddling) return std::nullopt;
    if (seen == PlaneSide::outside && casting == PlaneSide::outside) return bins::hidden;

    const vec3 low = bounds.centers.low - view.eye;
    const vec3 high = bounds.centers.high - view.eye;
    const int finest =
        select_lod_in_view(shape.lod_thresholds, view, bounds.max_radius, glm::clamp(vec3(0), low, high));
    if (finest != select_lod_in_view(shape.lod_thresholds, view, bounds.min_radius, glm::max(-low, high)))
        return std::nullopt;
    if (casting == PlaneSide::outside) return bins::of(false, finest, bins::visible_only);
    int innermost = 0;
    for (int cascade = 1; std::cmp_less(cascade, view.cascades.size()); ++cascade) {
        const PlaneSide side = classify(sides_of(view.cascades[cascade]), bounds);
        if (side == PlaneSide::straddling) return std::nullopt;
        if (side == PlaneSide::inside) innermost = cascade;
    }
    return bins::of(false, finest, seen == PlaneSide::inside ? bins::seen(innermost) : bins::unseen(innermost));
}

}  // namespace shoal::detail
