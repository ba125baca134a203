#pragma once

#include <shoal/visual/camera.hpp>
#include <shoal/visual/environment.hpp>

#include <array>
#include <span>

namespace shoal::detail {

/// The space on the inner side of some planes. Each has a normal of length 1, and gives the distance of a point.
class CullingVolume {
public:
    static constexpr std::size_t max_planes = 11;

    void add(vec4 plane) { planes_[count_++] = plane / glm::length(vec3(plane)); }
    std::span<const vec4> planes() const { return std::span(planes_).first(count_); }

    friend bool operator==(const CullingVolume&, const CullingVolume&) = default;

private:
    std::array<vec4, max_planes> planes_{};
    std::size_t count_ = 0;
};

/// What culling needs to know of a picture.
struct RenderView {
    RenderView() = default;
    RenderView(const Camera& camera, const Environment& environment, const Quality& quality, ivec2 size);

    bool has_shadows() const { return shadow_size > 0; }

    mat4 world_to_clip{1};
    CullingVolume frustum;
    vec3 eye{0};
    vec3 forward{0, 0, -1};
    bool orthographic = false;
    /// How many pixels a unit counts as, at a distance of 1; at any, if it is orthographic.
    float lod_scale = 0;

    vec3 towards_sun{0, 1, 0};
    int shadow_size = 0;
    mat4 world_to_shadow{1};
    /// The side of one texel of the shadow map, in units.
    float shadow_texel = 0;
    /// Where something must be for its shadow to be seen.
    CullingVolume shadow_casters;

    friend bool operator==(const RenderView&, const RenderView&) = default;
};

}  // namespace shoal::detail
