#include "visual/culling/frustum_culling.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

PlaneSide classify(const CullingVolume& volume, const PageBounds& bounds) {
    PlaneSide least = PlaneSide::inside;
    for (const vec4& plane : volume.planes()) least = std::min(least, detail::classify(plane, bounds));
    return least;
}

int level_at(const RenderView& view, const CullingShape& shape, float radius, vec3 away) {
    return shape.level_for(2 * radius * view.lod_scale, view.orthographic ? 1 : glm::length(away));
}

}  // namespace

int CullingShape::level_for(float across, float pixel) const {
    return static_cast<int>(std::ranges::count_if(lod_thresholds, [&](float most) { return across <= most * pixel; }));
}

std::optional<std::uint8_t> cull_whole_page(const RenderView& view, const CullingShape& shape, const PageBounds& bounds) {
    if (!bounds.is_regular) return std::nullopt;
    const PlaneSide seen = classify(view.frustum, bounds);
    if (seen == PlaneSide::straddling) return std::nullopt;
    const PlaneSide casting =
        view.has_shadows() && shape.casts_shadow ? classify(view.shadow_casters, bounds) : PlaneSide::outside;
    if (casting == PlaneSide::straddling) return std::nullopt;
    if (seen == PlaneSide::outside && casting == PlaneSide::outside) return bins::hidden;

    const vec3 low = bounds.centers.low - view.eye;
    const vec3 high = bounds.centers.high - view.eye;
    const int finest = level_at(view, shape, bounds.max_radius, glm::clamp(vec3(0), low, high));
    if (finest != level_at(view, shape, bounds.min_radius, glm::max(-low, high))) return std::nullopt;
    return bins::of(false, finest,
                    seen == PlaneSide::outside      ? bins::shadow_only
                    : casting == PlaneSide::outside ? bins::visible_only
                                               : bins::both);
}

}  // namespace shoal::detail
