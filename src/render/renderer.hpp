#pragma once

#include <shoal/render/pass.hpp>
#include <shoal/visual/draw_list.hpp>

#include "render/gl/device.hpp"
#include "render/gl/render_targets.hpp"
#include "render/hud/hud.hpp"
#include "render/meshes/mesh_renderer.hpp"

namespace shoal::detail {

/// The forward renderer: draws the pictures of one world, in the current OpenGL context. `draw` has the order of a
/// frame.
class Renderer {
public:
    static Result<std::unique_ptr<Renderer>> make(Fonts fonts);

    /// Takes over a pass that has just been constructed in this context.
    void add_pass(std::unique_ptr<RenderPass> pass);

    /// Draws one picture into the top left `size` pixels of `target`, and leaves its resolved framebuffer bound.
    void draw(const World& world, const CanvasContents& canvas, SceneTarget& target, ivec2 size, RenderStats& stats);

private:
    using Stage = void (RenderPass::*)(const RenderFrame& frame);

    Renderer(gl::Program sky, gl::Program lines, gl::Program hud, Fonts fonts);

    /// Culls and batches the entities and the canvas's instances, and starts the frame's statistics.
    void update_draw_list(const RenderFrame& frame, const CanvasContents& canvas, float lag);
    void upload_frame_uniforms(const RenderFrame& frame, float lag) const;
    /// Draws the shadow map, and returns whether anything casts a shadow.
    bool draw_shadows(const RenderFrame& frame);
    void draw_scene(const RenderFrame& frame, const SceneTarget& target, const CanvasContents& canvas,
                    ShaderFeatures scene);
    /// Runs one stage of every RenderPass, each from the same OpenGL state, and restores that state afterwards.
    void run_passes(Stage stage, const RenderFrame& frame, const SceneTarget& target, gl::PassState state) const;
    /// Binds the framebuffer, the viewport, the frame's uniforms and the shadow map.
    void bind_scene(const RenderFrame& frame, const SceneTarget& target) const;

    GlDevice device_;
    DrawList draw_list_{device_};
    MeshRenderer meshes_;
    ShadowMap shadow_map_;
    gl::Buffer frame_uniforms_;
    gl::Program sky_program_;
    gl::VertexArray no_vertices_;
    gl::Program line_program_;
    gl::Vertices lines_{3, 4};
    Hud hud_;

    std::vector<std::unique_ptr<RenderPass>> passes_;
    /// An OpenGL error that a pass's constructor has raised, to be reported with the next picture.
    GLenum pending_error_ = GL_NO_ERROR;

    std::vector<ImmediateInstances> immediate_;
    /// For sorting the draw items back to front: the negated depth of each, and its index.
    std::vector<std::pair<float, std::size_t>> by_depth_;
};

}  // namespace shoal::detail
