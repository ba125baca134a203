#include "visual/culling.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

Overlap overlap(const Volume& volume, const Extent& extent) {
    Overlap least = Overlap::all;
    for (const vec4& plane : volume.planes()) least = std::min(least, detail::overlap(plane, extent));
    return least;
}

int level_at(const View& view, const Silhouette& silhouette, float radius, vec3 away) {
    return silhouette.level_for(2 * radius * view.pixels, view.orthographic ? 1 : glm::length(away));
}

}  // namespace

int Silhouette::level_for(float across, float pixel) const {
    return static_cast<int>(std::ranges::count_if(level_pixels, [&](float most) { return across <= most * pixel; }));
}

std::optional<std::uint8_t> cull_extent(const View& view, const Silhouette& silhouette, const Extent& extent) {
    if (!extent.plain) return std::nullopt;
    const Overlap seen = overlap(view.seen, extent);
    if (seen == Overlap::some) return std::nullopt;
    const Overlap casting =
        view.has_shadows() && silhouette.casts_shadow ? overlap(view.casting, extent) : Overlap::none;
    if (casting == Overlap::some) return std::nullopt;
    if (seen == Overlap::none && casting == Overlap::none) return bins::hidden;

    const vec3 low = extent.centers.low - view.eye;
    const vec3 high = extent.centers.high - view.eye;
    const int finest = level_at(view, silhouette, extent.most_radius, glm::clamp(vec3(0), low, high));
    if (finest != level_at(view, silhouette, extent.least_radius, glm::max(-low, high))) return std::nullopt;
    return bins::of(false, finest,
                    seen == Overlap::none      ? bins::casting_only
                    : casting == Overlap::none ? bins::seen_only
                                               : bins::both);
}

}  // namespace shoal::detail
