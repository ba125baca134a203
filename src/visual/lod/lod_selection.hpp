#pragma once

#include <shoal/visual/render_view.hpp>

#include <algorithm>
#include <span>

// Chooses a level of detail (LOD) from the size of a bounding sphere on the screen. LOD 0 is the finest. `thresholds`
// has, for each LOD after that, the size in pixels at or below which it is used. lod_selection-inl.hpp applies the same
// rule with SIMD, to each instance of a page.
namespace shoal::detail {

/// The LOD for something that is `diameter` wide, where one pixel, or one texel of a shadow map, is `pixel_size` wide.
inline int select_lod(std::span<const float> thresholds, float diameter, float pixel_size) {
    return static_cast<int>(
        std::ranges::count_if(thresholds, [&](float most) { return diameter <= most * pixel_size; }));
}

/// The LOD for a bounding sphere whose centre lies at `from_eye`, relative to the eye of a view.
inline int select_lod_in_view(std::span<const float> thresholds, const RenderView& view, float radius, vec3 from_eye) {
    return select_lod(thresholds, 2 * radius * view.lod_scale, view.orthographic ? 1 : glm::length(from_eye));
}

}  // namespace shoal::detail
