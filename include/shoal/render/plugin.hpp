#pragma once

#include <shoal/app/app.hpp>
#include <shoal/render/window.hpp>

namespace shoal {

/// Singleton: what the last picture took.
struct RenderStats {
    static constexpr bool shoal_transient = true;

    /// Of meshes, sprites and blocks, in the picture and the shadow map together.
    std::uint64_t draws = 0;
    std::uint64_t triangles = 0;
    /// Instances that passed culling: for the picture, and for the shadow map.
    std::uint64_t seen = 0;
    std::uint64_t casting = 0;
    /// Bytes of instances, of their lists and of block faces that went to the graphics card.
    std::uint64_t uploaded = 0;
    /// For culling, batching and filling buffers.
    float batching_ms = 0;
    /// For a HexWorld: sending its new meshes, and how many chunks round the observer have no hole.
    float block_upload_ms = 0;
    float block_radius = 0;
    /// A sentence for each name that is not in the Assets, and each shader that does not compile. The picture shows
    /// them too, with a cube or the plain surface in their place.
    std::vector<std::string> problems;
};
SHOAL_REFLECT(RenderStats, draws, triangles, seen, casting, uploaded, batching_ms, block_upload_ms, block_radius,
              problems);

/// Draws the world in a window. It adds the VisualPlugin and the InputPlugin, and makes the window a singleton, beside
/// a Canvas and RenderStats, and a Camera, an Environment and a Quality unless the world has them.
///
/// "render.input" reads the devices at the start of each frame, and "render.steer" lets them move the camera. In the
/// presentation group, "render.follow" comes first; "render.frame_time" prints that, and "render.present" draws, last.
struct RenderPlugin {
    Window window;

    void build(App& app);
};

}  // namespace shoal
