#pragma once

#include "render/block_drawer.hpp"
#include "render/gl/device.hpp"
#include "render/hud/hud.hpp"
#include "render/meshes/mesh_renderer.hpp"
#include "render/gl/render_targets.hpp"
#include "visual/batching/batcher.hpp"

namespace shoal::detail {

/// Draws one world, in the current OpenGL context.
class Renderer {
public:
    static Result<std::unique_ptr<Renderer>> make(Fonts fonts);

    /// Into the top left `size` pixels of the picture, whose plain side it leaves bound.
    void draw(const World& world, const CanvasContents& contents, const SceneTarget& picture, ivec2 size, RenderStats& stats);

private:
    Renderer(gl::Program sky, gl::Program lines, gl::Program hud, Fonts fonts);

    void set_frame_uniforms(const World& world, const RenderView& view, float lag, ivec2 size) const;
    void update_blocks(const World& world, const RenderView& view, ivec2 size, RenderStats& stats);
    void draw_shadows(const RenderView& view, RenderStats& stats);
    void draw_scene(const CanvasContents& contents, ShaderFeatures scene, RenderStats& stats);

    GlDevice device_;
    Batcher batcher_{device_};
    MeshRenderer surfaces_;
    /// Only while the world has a HexWorld.
    std::unique_ptr<BlockDrawer> blocks_;
    ShadowMap shadow_map_;
    gl::Buffer frame_uniforms_;
    gl::Program sky_program_;
    gl::VertexArray no_vertices_;
    gl::Program line_program_;
    gl::Vertices lines_{3, 4};
    Hud hud_;

    std::vector<ImmediateInstances> immediate_;
    /// The negated depth of each batch, and its index.
    std::vector<std::pair<float, std::size_t>> by_depth_;
};

}  // namespace shoal::detail
