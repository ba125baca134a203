#pragma once

#include <shoal/visual/viewports.hpp>

#include <deque>

#include "render/hud/hud.hpp"
#include "render/scene_renderer.hpp"

namespace shoal::detail {

/// Puts the window's picture together in the current OpenGL context: that of each camera, and then the HUD. The window
/// and a screenshot both come from `picture`, so they have the same pixels.
class Renderer {
public:
    static Result<std::unique_ptr<Renderer>> make(std::shared_ptr<TextShaper> shaper);

    /// Takes over a pass that has just been constructed in this context.
    void add_pass(std::unique_ptr<RenderPass> pass);
    std::vector<std::unique_ptr<RenderPass>> take_passes() { return scene_.take_passes(); }

    /// Draws one picture of `size` pixels, of which the top left `uncovered` are the game's, and leaves it bound.
    /// Returns false if the driver cannot have one of that size.
    bool draw(const World& world, const CanvasContents& canvas, QualityTier tier, ivec2 size, ivec2 uncovered,
              RenderStats& stats);

    const RenderTarget& picture() const { return picture_; }

private:
    Renderer(gl::Program hud, std::shared_ptr<TextShaper> shaper) : hud_(std::move(hud), std::move(shaper)) {}

    void draw_into_textures(const World& world, const Viewports& viewports, QualityTier tier, RenderStats& stats);
    /// Draws a camera's picture into its part of the window's.
    Status draw_in_window(const CameraShot& shot, vec4 area, ivec2 size, ivec2 uncovered);

    SceneRenderer scene_;
    /// The storage of the singleton Camera, and then that of each other.
    std::deque<CameraStorage> cameras_;
    RenderTarget picture_;
    Hud hud_;
    /// An OpenGL error that a pass's constructor has raised, to be reported with the next picture.
    GLenum pending_error_ = GL_NO_ERROR;
};

}  // namespace shoal::detail
