#include "render/lighting/punctual_lights.hpp"

#include <algorithm>

namespace shoal::detail {

void PunctualLights::choose(const LightList& all, const RenderView& view, int shadowed) {
    directional_ = all.directional().first(std::min(all.directional().size(), max_directional));
    if (!directional_.empty()) directional_ = directional_.subspan(1);
    chosen_.clear();
    for (const ShownLight& light : all.punctual()) {
        if (view.frustum.touches(light.bounds())) chosen_.push_back(&light);
    }
    std::ranges::sort(chosen_, {}, [&](const ShownLight* light) {
        return std::pair(glm::distance(light->position, view.eye), light);
    });
    chosen_.resize(std::min(chosen_.size(), LightClusters::max_lights));

    shadowed_.clear();
    maps_.clear();
    for (const ShownLight* light : chosen_) {
        const bool gets_map = light->casts_shadow && std::cmp_less(shadowed_.size(), shadowed);
        maps_.push_back(gets_map ? static_cast<int>(shadowed_.size()) : -1);
        if (gets_map) shadowed_.push_back(*light);
    }
}

bool PunctualLights::has_spots() const {
    return std::ranges::any_of(chosen_, [](const ShownLight* light) { return light->cos_outer >= -1; });
}

void PunctualLights::upload(const Camera& camera, ivec2 size, FrameUniforms& uniforms) {
    const vec3 eye = camera.eye();
    texels_.clear();
    spheres_.clear();
    for (std::size_t index = 0; index < chosen_.size(); ++index) {
        const ShownLight& light = *chosen_[index];
        // The cone's falloff is that of KHR_lights_punctual: a scale and an offset of the cosine.
        const float scale = 1 / std::max(light.cos_inner - light.cos_outer, 0.001F);
        texels_.insert(texels_.end(), {{light.position - eye, 1 / (light.range * light.range)},
                                       {light.light, maps_[index]},
                                       {light.direction * -scale, -light.cos_outer * scale}});
        spheres_.push_back(light.bounds());
    }
    for (const ShownLight& light : directional_)
        texels_.insert(texels_.end(), {{-light.direction, 0}, {light.light, -1}, vec4(0)});
    clusters_.build(spheres_, camera, size);
    light_texture_.assign(std::span<const vec4>(texels_));
    cluster_texture_.assign(clusters_.words());
    uniforms.cluster_scales = clusters_.scales();
    uniforms.cluster_counts = {clusters_.counts(), chosen_.size() << 8 | directional_.size()};
}

void PunctualLights::bind() const {
    gl::bind(gl::Unit::lights, GL_TEXTURE_2D, light_texture_);
    gl::bind(gl::Unit::clusters, GL_TEXTURE_2D, cluster_texture_);
}

}  // namespace shoal::detail
