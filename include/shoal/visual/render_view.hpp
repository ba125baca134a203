#pragma once

#include <shoal/visual/camera.hpp>
#include <shoal/visual/environment.hpp>

#include <array>
#include <span>

namespace shoal {

/// A convex volume to cull against, such as a view frustum: the space on the inner side of some planes. Each plane has
/// a normal of length 1, so `dot(plane, vec4(point, 1))` is a point's signed distance, positive inside.
class CullingVolume {
public:
    static constexpr std::size_t max_planes = 11;

    /// Adds a plane, whose normal may have any length. There must be fewer than `max_planes` so far.
    void add(vec4 plane);
    std::span<const vec4> planes() const { return std::span(planes_).first(count_); }

    friend bool operator==(const CullingVolume&, const CullingVolume&) = default;

private:
    std::array<vec4, max_planes> planes_{};
    std::size_t count_ = 0;
};

/// What one picture is taken with, worked out from a camera: its matrices, its frustum, and those of its shadow map.
struct RenderView {
    RenderView() = default;
    /// `size` is the picture's, in pixels.
    RenderView(const Camera& camera, const Environment& environment, const Quality& quality, ivec2 size);

    /// Whether the picture has a shadow map. If not, the members after `shadow_size` are not set.
    bool has_shadows() const { return shadow_size > 0; }

    /// The view-projection matrix, to OpenGL's clip space.
    mat4 world_to_clip{1};
    /// The view frustum, in world space.
    CullingVolume frustum;
    vec3 eye{0};
    vec3 forward{0, 0, -1};
    bool orthographic = false;
    /// For choosing levels of detail: how many pixels a unit counts as at a distance of 1, or in an orthographic view,
    /// at any distance. It includes `Quality::detail`.
    float lod_scale = 0;

    vec3 towards_sun{0, 1, 0};
    /// The side of the shadow map, in texels.
    int shadow_size = 0;
    /// From world space to the shadow map's clip space.
    mat4 world_to_shadow{1};
    /// The side of one texel of the shadow map, in world units.
    float shadow_texel = 0;
    /// Where something must be for its shadow to be seen.
    CullingVolume shadow_casters;

    friend bool operator==(const RenderView&, const RenderView&) = default;
};

}  // namespace shoal
