#pragma once

#include <shoal/app/app.hpp>
#include <shoal/render/window.hpp>

namespace shoal {

/// Adds the TransformPlugin, and makes its window a singleton, beside a Canvas and an OrbitCamera. "render.input"
/// handles the user's input at the start of each frame; "render.frame_time" prints the frame time; "render.present"
/// shows the canvas at the end.
struct RenderPlugin {
    Window window;

    void build(App& app);
};

}  // namespace shoal
