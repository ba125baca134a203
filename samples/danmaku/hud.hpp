#pragma once

#include <shoal/render.hpp>

#include "danmaku/state.hpp"

namespace danmaku {

/// Where the field lies on the canvas: in the middle, unless that would squeeze the panel on its right.
struct Layout {
    static constexpr float field_width = 720 * half_view.x / half_view.y;
    static constexpr float panel_width = 270;

    explicit Layout(const shoal::Canvas& canvas)
        : left(std::max(std::min((canvas.size().x - field_width) / 2, canvas.size().x - field_width - panel_width),
                        0.0F)) {}

    float left;
    float middle = left + field_width / 2;
    float right = left + field_width;
};

/// Draws the side panels, the boss's health bar, and the text of each screen.
void draw_hud(const shoal::World& world, shoal::Canvas& canvas);

}  // namespace danmaku
