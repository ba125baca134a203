#include "visual/culling/frustum_culling.hpp"

#include <algorithm>

#include "visual/lod/lod_selection.hpp"

namespace shoal::detail {
namespace {

PlaneSide classify(const CullingVolume& volume, const PageBounds& bounds) {
    PlaneSide least = PlaneSide::inside;
    for (const vec4& plane : volume.planes()) least = std::min(least, detail::classify(plane, bounds));
    return least;
}

}  // namespace

std::optional<std::uint8_t> cull_whole_page(const RenderView& view, const CullingShape& shape,
                                            const PageBounds& bounds) {
    if (!bounds.is_regular) return std::nullopt;
    const PlaneSide seen = classify(view.frustum, bounds);
    if (seen == PlaneSide::straddling) return std::nullopt;
    const PlaneSide casting =
        view.has_shadows() && shape.casts_shadow ? classify(view.shadow_casters, bounds) : PlaneSide::outside;
    if (casting == PlaneSide::straddling) return std::nullopt;
    if (seen == PlaneSide::outside && casting == PlaneSide::outside) return bins::hidden;

    const vec3 low = bounds.centers.low - view.eye;
    const vec3 high = bounds.centers.high - view.eye;
    const int finest =
        select_lod_in_view(shape.lod_thresholds, view, bounds.max_radius, glm::clamp(vec3(0), low, high));
    if (finest != select_lod_in_view(shape.lod_thresholds, view, bounds.min_radius, glm::max(-low, high)))
        return std::nullopt;
    return bins::of(false, finest,
                    seen == PlaneSide::outside      ? bins::shadow_only
                    : casting == PlaneSide::outside ? bins::visible_only
                                                    : bins::both);
}

}  // namespace shoal::detail
