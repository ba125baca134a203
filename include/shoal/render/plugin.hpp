#pragma once

#include <shoal/app/app.hpp>
#include <shoal/render/stats.hpp>
#include <shoal/render/window.hpp>

namespace shoal {

/// Draws the world in a window. It adds the VisualPlugin and the InputPlugin, and makes the window a singleton, beside
/// a Canvas, RenderStats and Particles, and those that the world lacks of Camera, Viewports, Environment, Quality,
/// GlobalUniforms and CorrectionSmoothing.
///
/// At the start of each frame, "render.input" reads the devices and "render.steer" lets them move the camera. In the
/// presentation group, "render.follow" moves a following camera first; "render.frame_time" prints the frame time,
/// "render.particles" lets the emitters emit, and
/// "render.present" draws, last.
struct RenderPlugin {
    Window window;

    void build(App& app);
};

}  // namespace shoal
