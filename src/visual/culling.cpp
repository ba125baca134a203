#include "visual/culling.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

enum class Overlap : std::uint8_t { none, some, all };

Overlap overlap(const Volume& volume, const Extent& extent) {
    const vec3 middle = (extent.centers.low + extent.centers.high) / 2.0F;
    const vec3 half = extent.centers.high - middle;
    Overlap result = Overlap::all;
    for (const vec4 plane : volume.planes()) {
        const float distance = glm::dot(vec3(plane), middle) + plane.w;
        const float spread = glm::dot(glm::abs(vec3(plane)), half);
        if (distance + spread < -extent.most_radius) return Overlap::none;
        if (!(distance - spread >= -extent.least_radius)) result = Overlap::some;
    }
    return result;
}

int level_at(const View& view, const Silhouette& silhouette, float radius, vec3 away) {
    const float distance = view.orthographic ? 1 : glm::length(away);
    return static_cast<int>(std::ranges::count_if(
        silhouette.level_pixels, [&](float pixels) { return 2 * radius * view.pixels <= pixels * distance; }));
}

}  // namespace

std::optional<std::uint8_t> cull_extent(const View& view, const Silhouette& silhouette, const Extent& extent) {
    if (!extent.plain) return std::nullopt;
    const Overlap seen = overlap(view.seen, extent);
    const Overlap casting =
        view.has_shadows() && silhouette.casts_shadow ? overlap(view.casting, extent) : Overlap::none;
    if (seen == Overlap::some || casting == Overlap::some) return std::nullopt;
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
