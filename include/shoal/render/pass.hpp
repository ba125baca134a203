#pragma once

#include <shoal/render/gl.hpp>
#include <shoal/render/stats.hpp>
#include <shoal/visual/render_view.hpp>

#include <string>

namespace shoal {

class World;

namespace detail {
class Renderer;
class SceneTarget;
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
    /// The camera's matrices and frustum.
    const RenderView& view;
    /// The viewport in pixels, as glViewport takes it: x, y, width and height.
    glm::ivec4 viewport;
    /// The statistics of this picture. A pass may add its own `draws`, `triangles` and `uploaded` bytes.
    RenderStats& stats;

private:
    friend class detail::Renderer;

    RenderFrame(const World& drawn_world, const Camera& used_camera, const RenderView& used_view, glm::ivec4 area,
                RenderStats& statistics)
        : world(drawn_world), camera(used_camera), view(used_view), viewport(area), stats(statistics) {}

    /// Set only during post-processing.
    detail::SceneTarget* resolved_ = nullptr;
};

/// A custom render pass: your own OpenGL drawing, at fixed stages of each picture. Override the stages that you need,
/// and add the pass with `Window::add_pass`. The window owns it, and its context is current in the pass's constructor,
/// stages and destructor, which all run on the main thread.
///
/// Each stage starts with the scene's framebuffer and viewport, the frame's uniforms at binding 0, texture unit 0
/// active, no program or vertex array, and the depth, blend and cull state given below. Textures may be bound to any
/// unit. The rest has OpenGL's defaults.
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
    /// Comes before the opaque entities. Depth is tested (GL_LEQUAL) and written, and back faces are culled.
    virtual void draw_opaque(const RenderFrame& /*frame*/) {}
    /// Comes after all that is opaque, the sky and the lines, and before the translucent entities. Depth is tested but
    /// not written, colours blend with premultiplied alpha, and no faces are culled.
    virtual void draw_translucent(const RenderFrame& /*frame*/) {}
    /// Comes after the whole scene and before the HUD, for full-screen effects. Multisampling has been resolved, and
    /// there is no depth buffer, blending or culling.
    virtual void post_process(const RenderFrame& /*frame*/) {}
};

}  // namespace shoal
