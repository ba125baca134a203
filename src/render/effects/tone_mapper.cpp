#include "render/effects/tone_mapper.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::string_view bloom_glsl =
#include "shaders/bloom.glsl.inc"
    ;

/// The blurs end at about this many pixels of height, so that a glow has the same size at any resolution.
constexpr int smallest_blur = 8;

SceneProgram bloom_step(std::string_view macro) { return SceneProgram(concat({"#define ", macro, "\n", bloom_glsl})); }

}  // namespace

ToneMapper::ToneMapper()
    : extract_(bloom_step("EXTRACT")),
      shrink_(bloom_step("SHRINK")),
      enlarge_(bloom_step("ENLARGE")),
      compose_(bloom_step("COMPOSE")) {}

void ToneMapper::draw(const RenderFrame& frame, const PostEffects& effects, const RenderTarget& scene,
                      BloomPyramid& pyramid, const RenderTarget& output) {
    const bool blooms = effects.bloom > 0 && blur(frame, effects.bloom_threshold, scene, pyramid);
    const gl::Program* const program = compose_.use(frame);
    if (!program) return;
    program->set("u_blurs", 1);
    program->set("u_strength", blooms ? effects.bloom / static_cast<float>(pyramid.size()) : 0.0F);
    gl::bind(gl::Unit{1}, GL_TEXTURE_2D, blooms ? pyramid.front().color_texture() : 0);
    gl::PassState{.tests_depth = false}.apply();
    filter(*program, scene, output);
}

bool ToneMapper::blur(const RenderFrame& frame, float threshold, const RenderTarget& scene, BloomPyramid& pyramid) {
    std::size_t levels = 1;
    while (scene.size().y >> (levels + 1) >= smallest_blur) ++levels;
    pyramid.resize(levels);
    for (std::size_t level = 0; level < levels; ++level) {
        if (!pyramid[level].resize({glm::max(scene.size() >> static_cast<int>(level + 1), 1), GL_RGBA16F}))
            return false;
        const gl::Program* const program = (level == 0 ? extract_ : shrink_).use(frame);
        if (!program) return false;
        program->set("u_threshold", threshold);
        gl::PassState{.tests_depth = false}.apply();
        filter(*program, level == 0 ? scene : pyramid[level - 1], pyramid[level]);
    }
    const gl::Program* const program = enlarge_.use(frame);
    gl::PassState{.tests_depth = false, .blends = true}.apply();
    for (std::size_t level = levels - 1; program && level > 0; --level)
        filter(*program, pyramid[level], pyramid[level - 1]);
    return program != nullptr;
}

void ToneMapper::filter(const gl::Program& program, const RenderTarget& from, const RenderTarget& to) const {
    to.bind();
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, from.color_texture());
    program.set("u_texel", 1.0F / vec2(from.size()));
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace shoal::detail
