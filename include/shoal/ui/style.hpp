#pragma once

#include <shoal/math/vector.hpp>

#include <optional>
#include <string>
#include <string_view>

// All lengths are in the Canvas's units, of which the window is 720 high.
namespace shoal {

/// The look of all widgets.
struct UiTheme {
    float text_size = 24;
    float heading_size = 44;
    /// The room inside a screen's edge, and between two neighbours.
    float padding = 22;
    float gap = 8;
    /// The radius of corners.
    float radius = 7;
    /// The width of a slider's track, a choice's value and a text field's box.
    float control_width = 260;

    vec4 text{0.94F, 0.95F, 0.97F, 1};
    /// For what is disabled, or matters less.
    vec4 faint_text{0.58F, 0.61F, 0.67F, 1};
    /// For headings, the focus, and what is filled or on.
    vec4 accent{1, 0.8F, 0.35F, 1};
    vec4 panel{0.06F, 0.07F, 0.1F, 0.94F};
    vec4 widget{0.15F, 0.17F, 0.22F, 1};
    vec4 focused_widget{0.25F, 0.28F, 0.36F, 1};
    /// The empty part of a bar or a slider, and a text field's box.
    vec4 trough{0.04F, 0.04F, 0.06F, 1};
    /// What a screen lays over the game.
    vec4 backdrop{0, 0, 0, 0.45F};

    /// Textures of the Assets that take the place of rounded rectangles, as nine-slices tinted by the colours above.
    std::string panel_image = {};
    std::string widget_image = {};
    /// The texels at their edges that do not stretch.
    float image_border = 0;
};

/// Where children lie across a row or a column.
enum class UiAlign : std::uint8_t { stretch, start, center, end };

/// The shape of a row or a column.
struct UiBox {
    /// Where a side is 0, the box fits its children.
    vec2 size{0};
    /// Its share of the room that is left over along its parent.
    float grow = 0;
    float padding = 0;
    /// The theme's, by default.
    std::optional<float> gap = {};
    UiAlign align = UiAlign::stretch;
    /// The background. One that can be seen keeps clicks from the game.
    vec4 color{0};
};

/// Where a panel lies in the window.
struct UiAnchor {
    /// The point that the panel and the area have in common: from the top left corner, (0, 0), to the bottom right.
    vec2 at{0.5F};
    /// The panel keeps this far from the edges that it lies at.
    vec2 margin{16};
    /// A part of the window, as in a Viewport.
    vec4 area{0, 0, 1, 1};
    /// The z-order: a screen lies over those with a lower one, and so does a panel. Among equals the last is on top.
    int order = 0;
};

/// How a panel follows an entity.
struct UiFollow {
    /// From the entity to the middle of the panel's lower edge, in the world.
    vec3 offset{0};
    /// The panel is hidden further than this from a camera's eye.
    float max_distance = 1e9F;
    /// Whether it is hidden from a camera that follows the same entity.
    bool hides_from_own_camera = false;
};

/// How a label looks.
struct UiText {
    /// The height of a line, and the colour. The theme's, by default.
    float size = 0;
    std::optional<vec4> color = {};
    /// From 0 on the left to 1 on the right.
    float align = 0;
    /// Set this for a player's own text, so that it is never translated.
    bool is_verbatim = false;
};

/// How a button looks.
struct UiButton {
    /// A texture of the Assets, which is shown before the label, and the length of its sides.
    std::string_view icon = {};
    float icon_size = 32;
    /// Off, the label is only the button's name.
    bool shows_label = true;
    /// Marks the one that is chosen among several, such as a tab or a tool.
    bool is_selected = false;
};

/// What a text field takes.
struct UiField {
    std::size_t max_bytes = 256;
    /// Whether it shows dots, and refuses to be copied.
    bool is_secret = false;
};

}  // namespace shoal
