#pragma once

#include <shoal/visual/quality.hpp>

#include <array>

#include "render/gl/state.hpp"

namespace shoal::detail {

/// The uniform block Frame in its std140 layout. common.glsl says what each member is.
struct FrameUniforms {
    mat4 world_to_clip{1};
    mat4 away_to_shadow{1};
    mat4 away_to_sun{1};
    vec4 eye_and_time{0};
    vec4 towards_sun_and_texel{0};
    vec4 right_and_half_width{0};
    vec4 up_and_half_height{0};
    vec4 back_and_orthographic{0};
    vec4 sun_and_size{0};
    vec4 ambient_and_fog_start{0};
    vec4 above_and_fog_rate{0};
    vec4 horizon_and_exposure{0};
    vec4 below_and_tone_mapping{0};
    vec4 sun_light_and_flattening{0};
    vec4 depths_and_shadow_texels{0};
    std::array<vec4, TierFeatures::max_cascades> cascades{};
    vec4 cluster_scales{0};
    glm::ivec4 cluster_counts{0};
    vec4 sky{0};
    std::array<vec4, 9> irradiance{};
};

/// The buffer of that block, at binding 0.
class FrameBlock {
public:
    void upload() const {
        bind();
        glBufferData(GL_UNIFORM_BUFFER, sizeof values, &values, GL_STREAM_DRAW);
    }
    void bind() const { glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_); }

    FrameUniforms values;

private:
    gl::Buffer buffer_;
};

}  // namespace shoal::detail
