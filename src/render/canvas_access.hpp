#pragma once

#include <shoal/render/canvas.hpp>

namespace shoal::detail {

/// The renderer's access to what a Canvas has recorded.
struct CanvasAccess {
    /// The height of the HUD in its own units.
    static constexpr float height = 720;

    static CanvasContents& contents(Canvas& canvas) { return canvas.contents_; }

    /// Empties a canvas after a frame. A Look that was drawn keeps its memory for the next frame.
    static void clear(Canvas& canvas) {
        CanvasContents& contents = canvas.contents_;
        std::erase_if(contents.instances, [](const CanvasContents::Instances& some) { return some.matrices.empty(); });
        for (CanvasContents::Instances& some : contents.instances) {
            some.matrices.clear();
            some.tints.clear();
        }
        contents.lights.clear();
        contents.lines.clear();
        contents.hud_items.clear();
        contents.printed.clear();
    }
};

}  // namespace shoal::detail
