#pragma once

#include <shoal/render/pass.hpp>
#include <shoal/visual/post_effects.hpp>

#include <deque>

#include "render/gl/render_target.hpp"

namespace shoal::detail {

/// The ever smaller pictures in which one camera's bloom is blurred.
using BloomPyramid = std::deque<RenderTarget>;

/// Turns an HDR scene into what the display shows: bloom, exposure and tone mapping.
class ToneMapper {
public:
    ToneMapper();

    void draw(const RenderFrame& frame, const PostEffects& effects, const RenderTarget& scene, BloomPyramid& pyramid,
              const RenderTarget& output);

private:
    /// Leaves the sum of all blurs in the pyramid's first picture. Returns false if that could not be done.
    bool blur(const RenderFrame& frame, float threshold, const RenderTarget& scene, BloomPyramid& pyramid);
    /// Draws all of `to` from the texture of `from`, with the current program.
    void filter(const gl::Program& program, const RenderTarget& from, const RenderTarget& to) const;

    SceneProgram extract_;
    SceneProgram shrink_;
    SceneProgram enlarge_;
    SceneProgram compose_;
    gl::VertexArray no_vertices_;
};

}  // namespace shoal::detail
