#pragma once

#include <shoal/render/gl.hpp>
#include <shoal/render/stats.hpp>
#include <shoal/visual/render_view.hpp>

#include <map>
#include <string>

namespace shoal {

class World;

namespace detail {
class CameraTargets;
class SceneRenderer;
}  // namespace detail

/// What a RenderPass is given at each stage of one picture. It is valid only during that call.
class RenderFrame {
public:
    /// Adds a sentence to `stats.problems`, unless it is there already. It is shown at the foot of this picture.
    void report(std::string problem) const;

    /// For `RenderPass::post_process` only: copies the viewport as drawn so far into a texture, and binds that to
    /// GL_TEXTURE_2D of the active texture unit. Its (0, 0) is the viewport's bottom left corner, and (1, 1) the top
    /// right.
    void bind_scene_texture() const;

    const World& world;
    /// The camera that takes this picture. Use this one, and not the world's singleton.
    const Camera& camera;
    /// 0 for the singleton Camera, and else 1 plus its index among the `Viewports::others`.
    int camera_index;
    /// The camera's matrices and frustum.
    const RenderView& view;
    /// The viewport in pixels, as glViewport takes it: x, y, width and height.
    glm::ivec4 viewport;
    /// What this picture's quality tier allows.
    TierFeatures tier;
    /// The statistics of this frame. A pass may add its own `draws`, `triangles` and `uploaded` bytes.
    RenderStats& stats;

private:
    friend class detail::SceneRenderer;
    friend class SceneProgram;

    RenderFrame(const World& drawn_world, const Camera& used_camera, int index, const RenderView& used_view, ivec2 size,
                TierFeatures allowed, RenderStats& statistics)
        : world(drawn_world),
          camera(used_camera),
          camera_index(index),
          view(used_view),
          viewport(0, 0, size),
          tier(allowed),
          stats(statistics) {}

    /// The ShaderFeatures of this stage.
    std::uint64_t features_ = 0;
    /// Set only during post-processing.
    detail::CameraTargets* finished_ = nullptr;
};

/// A shader program that takes the picture's lights, shadows and tone mapping, through the functions that
/// docs/passes.md lists. It is compiled anew for each set of those that a picture has.
class SceneProgram {
public:
    /// The text is as for `gl::Program::compile`.
    explicit SceneProgram(std::string glsl) : glsl_(std::move(glsl)) {}

    /// Makes the variant for this picture the current program, and returns it. If that does not compile, it reports so
    /// and returns null. Each variant has uniforms of its own, so set them after each call.
    const gl::Program* use(const RenderFrame& frame, bool takes_sun_shadows = true);

private:
    std::string glsl_;
    std::map<std::uint64_t, Result<gl::Program>> variants_;
};

/// A custom render pass: your own OpenGL drawing, at fixed stages of each camera's picture. Override the stages that
/// you need, and add the pass with `Window::add_pass`. The window owns it, and its context is current in the pass's
/// constructor, stages and destructor, which all run on the main thread.
///
/// Each stage starts with the scene's framebuffer and viewport, the frame's uniforms at binding 0, texture unit 0
/// active, no program or vertex array, and the depth, blend and cull state given below. Units 0 to 15 are the
/// pass's, and may have any texture bound. The rest has OpenGL's defaults.
///
/// A pass may leave any state and any binding changed. It must end the queries, conditional rendering and transform
/// feedback that it begins, and must not change or delete an object that it has not made.
class RenderPass {
public:
    RenderPass() = default;
    RenderPass(const RenderPass&) = delete;
    RenderPass& operator=(const RenderPass&) = delete;
    virtual ~RenderPass() = default;

    /// Comes before all drawing: upload, cull, or draw into framebuffers of your own. The scene's is cleared after it.
    /// The state is that of `draw_opaque`.
    virtual void prepare(const RenderFrame& /*frame*/) {}
    /// Whether `draw_shadows` has anything to draw in this picture. It is asked after `prepare`.
    virtual bool casts_shadows(const RenderFrame& /*frame*/) const { return false; }
    /// Comes once for each shadow map, which is the framebuffer. A vertex goes to `shoal_shadow_position(point - eye)`.
    /// The state is that of `draw_opaque`, with a depth bias.
    virtual void draw_shadows(const RenderFrame& /*frame*/, const ShadowView& /*shadow*/) {}
    /// Comes before the opaque entities. Depth is tested (GL_LEQUAL) and written, and back faces are culled.
    virtual void draw_opaque(const RenderFrame& /*frame*/) {}
    /// Comes after all that is opaque, the sky and the lines, and before the translucent entities. Depth is tested but
    /// not written, colours blend with premultiplied alpha, and no faces are culled.
    virtual void draw_translucent(const RenderFrame& /*frame*/) {}
    /// Comes after the whole scene and before the HUD, for full-screen effects. The picture has been resolved and
    /// tone-mapped, and there is no depth test, blending or culling.
    virtual void post_process(const RenderFrame& /*frame*/) {}
};

}  // namespace shoal
