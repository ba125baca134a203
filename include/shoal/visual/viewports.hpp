#pragma once

#include <shoal/visual/camera.hpp>
#include <shoal/visual/quality.hpp>

#include <string>
#include <vector>

namespace shoal {

/// One more camera, and where its picture goes.
struct Viewport {
    Camera camera{.control = CameraControl::none};
    /// The part of the window that it covers: left, top, width and height, as shares from 0 to 1.
    vec4 area{0, 0, 1, 1};
    /// The name of a Texture in the Assets that it draws into, in place of the window.
    std::string texture = {};
    /// The local player whose controls steer the camera, as its `control` says, or -1 for anyone's.
    int player = -1;
    /// The best tier for this picture. A minimap does with the lowest.
    QualityTier max_tier = QualityTier::high;
};
SHOAL_REFLECT(Viewport, camera, area, texture, player, max_tier);

/// Singleton: several cameras at once, for a split screen, a minimap or a monitor on a wall. Pictures into textures are
/// drawn first, then that of the singleton Camera, and then the others in their order.
struct Viewports {
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_others = 16;

    /// The part of the window for the singleton Camera, and who steers it, as in a Viewport.
    vec4 main{0, 0, 1, 1};
    int main_player = -1;
    std::vector<Viewport> others = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(Viewports, main, main_player, others);

}  // namespace shoal
