#pragma once

#include <shoal/render/canvas.hpp>

namespace shoal::detail {

/// The renderer's access to what a Canvas has recorded.
struct CanvasInside {
    /// The height of the HUD in its own units.
    static constexpr float height = 720;

    static Drawn& drawn(Canvas& canvas) { return canvas.drawn_; }

    /// Empties a canvas after a frame. A Look that was drawn keeps its memory for the next frame.
    static void clear(Canvas& canvas) {
        Drawn& drawn = canvas.drawn_;
        std::erase_if(drawn.instances, [](const Drawn::Instances& some) { return some.matrices.empty(); });
        for (Drawn::Instances& some : drawn.instances) {
            some.matrices.clear();
            some.tints.clear();
        }
        drawn.lines.clear();
        drawn.flats.clear();
        drawn.printed.clear();
    }
};

}  // namespace shoal::detail
