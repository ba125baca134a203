#pragma once

#include <shoal/render/canvas.hpp>

namespace shoal::detail {

/// The renderer's access to what a Canvas has recorded.
struct CanvasAccess {
    /// The height of the HUD in its own units.
    static constexpr float height = 720;

    static CanvasContents& contents(Canvas& canvas) { return canvas.contents_; }
};

}  // namespace shoal::detail
