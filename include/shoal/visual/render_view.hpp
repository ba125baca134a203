#pragma once

#include <shoal/visual/camera.hpp>
#include <shoal/visual/environment.hpp>

#include <array>
#include <span>
#include <vector>

namespace shoal {

/// A convex volume to cull against, such as a view frustum: the space on the inner side of some planes. Each plane has
/// a normal of length 1, so `dot(plane, vec4(point, 1))` is a point's signed distance, positive inside.
class CullingVolume {
public:
    static constexpr std::size_t max_planes = 11;

    /// Adds a plane, whose normal may have any length. There must be fewer than `max_planes` so far.
    void add(vec4 plane);
    std::span<const vec4> planes() const { return std::span(planes_).first(count_); }

    // A sphere is its centre, with its radius in w.

    /// The cube round a sphere.
    static CullingVolume around(vec4 sphere);
    /// Whether a sphere is wholly outside no plane.
    bool touches(vec4 sphere) const;
    /// Moves the planes out, so far that a sphere is inside.
    void include(vec4 sphere);

    friend bool operator==(const CullingVolume&, const CullingVolume&) = default;

private:
    std::array<vec4, max_planes> planes_{};
    std::size_t count_ = 0;
};

/// What one shadow map is drawn with: a cascade of the sun, or one of the six faces round another light.
struct ShadowView {
    /// The near plane of a face, as a share of the light's range: 5 cm, as far as the depths' precision allows.
    static float near_share(float range) { return glm::clamp(0.05F / range, 2e-5F, 0.004F); }

    /// The face that looks along +x, -x, +y, -y, +z or -z, for the picture of an `eye`.
    static ShadowView cube_face(vec3 position, float range, int face, int size, vec3 eye);

    /// To the map's clip space, from a vector that starts at the picture's eye, which is exact far from the origin too.
    mat4 away_to_clip{1};
    /// Where something must be for its shadow to be seen, in world space.
    CullingVolume casters = {};
    /// The map's side in texels; and for a cascade, the side of one texel in world units.
    int size = 0;
    float texel = 0;

    friend bool operator==(const ShadowView&, const ShadowView&) = default;
};

/// What one picture is taken with, worked out from a camera: its matrices, its frustum, and those of the sun's
/// shadow maps.
struct RenderView {
    RenderView() = default;
    /// `size` is the picture's, in pixels.
    RenderView(const Camera& camera, const Environment& environment, const Quality& quality, ivec2 size);

    /// Whether the picture has any shadow map.
    bool has_shadows() const { return !shadow_casters.planes().empty(); }
    /// Widens `shadow_casters` for a light with shadows, which reaches as far as this sphere.
    void include_casters(vec4 sphere);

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
    /// The side of a cascade, in texels.
    int shadow_size = 0;
    /// The sun's cascaded shadow maps, each inside the one before. All have the same axes and the same depths.
    std::vector<ShadowView> cascades;
    /// A volume round the casters of all shadow maps.
    CullingVolume shadow_casters;

    friend bool operator==(const RenderView&, const RenderView&) = default;
};

}  // namespace shoal
