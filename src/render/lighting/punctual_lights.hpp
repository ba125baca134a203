#pragma once

#include <shoal/visual/light_list.hpp>
#include <shoal/visual/render_view.hpp>

#include "render/frame_uniforms.hpp"
#include "render/lighting/light_clusters.hpp"

namespace shoal::detail {

/// The lights of one camera's picture other than the sun, as the textures u_lights and u_clusters.
class PunctualLights {
public:
    /// Takes the lights that reach into a view; the nearest, if there are too many. Up to `shadowed` of them get
    /// shadows.
    void choose(const LightList& all, const RenderView& view, int shadowed);

    std::size_t count() const { return chosen_.size(); }
    bool has_spots() const;
    /// The lights with shadows, in the order of their maps.
    std::span<const ShownLight> shadowed() const { return shadowed_; }

    /// Clusters and uploads the lights, and fills in their uniforms.
    void upload(const Camera& camera, ivec2 size, FrameUniforms& uniforms);
    void bind() const;

private:
    /// Each costs every pixel.
    static constexpr std::size_t max_directional = 4;

    std::vector<const ShownLight*> chosen_;
    std::vector<ShownLight> shadowed_;
    /// For each of `chosen_`, its index in `shadowed_`, or -1.
    std::vector<int> maps_;
    std::span<const ShownLight> directional_;

    std::vector<vec4> spheres_;
    std::vector<vec4> texels_;
    LightClusters clusters_;
    gl::DataTexture light_texture_{4};
    gl::DataTexture cluster_texture_{1};
};

}  // namespace shoal::detail
