#include <shoal/render/pass.hpp>

#include "render/scene_renderer.hpp"

namespace shoal {

void RenderFrame::report(std::string problem) const { detail::report(stats, std::move(problem)); }

void RenderFrame::bind_scene_texture() const {
    SHOAL_REQUIRE(finished_, "RenderFrame::bind_scene_texture works only in RenderPass::post_process");
    finished_->bind_copy();
}

const gl::Program* SceneProgram::use(const RenderFrame& frame, bool takes_sun_shadows) {
    using detail::ShaderFeatures;
    ShaderFeatures features(frame.features_);
    if (!takes_sun_shadows) features.set(ShaderFeatures::sun_shadows, false).set(ShaderFeatures::cascades, false);
    auto found = variants_.find(features.key());
    if (found == variants_.end()) {
        found =
            variants_.emplace(features.key(), gl::Program::compile({features.preamble(), "#line 1\n", glsl_})).first;
        if (found->second) gl::assign_scene_units(*found->second);
    }
    const Result<gl::Program>& program = found->second;
    if (!program) return frame.report(program.error().message), nullptr;
    program->use();
    return &*program;
}

}  // namespace shoal
