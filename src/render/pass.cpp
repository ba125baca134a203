#include <shoal/render/pass.hpp>

#include <algorithm>

#include "render/gl/render_targets.hpp"

namespace shoal {

void RenderFrame::report(std::string problem) const {
    if (std::ranges::count(stats.problems, problem) == 0) stats.problems.push_back(std::move(problem));
}

void RenderFrame::bind_scene_texture() const {
    SHOAL_REQUIRE(resolved_, "RenderFrame::bind_scene_texture works only in RenderPass::post_process");
    resolved_->bind_copy(viewport);
}

}  // namespace shoal
