#pragma once

#include <shoal/transform/components.hpp>
#include <shoal/visual/lights.hpp>
#include <shoal/visual/look.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// How `Canvas::text` writes.
struct TextStyle {
    /// The height of a line, in the canvas's units.
    float size = 24;
    /// The text's colour, with alpha.
    vec4 color{1};
    /// The point of the text that lies at its place: from its top left corner, (0, 0), to its bottom right, (1, 1).
    vec2 anchor{0};
    /// Whether the text has a drop shadow, so that it reads on any background.
    bool shadow = true;
};

namespace detail {

/// The draw commands that a Canvas has recorded for the next frame, and the metrics of the HUD.
struct CanvasContents {
    struct Instances {
        Look look;
        std::vector<LocalToWorld> matrices = {};
        std::vector<Tint> tints = {};
    };

    struct LineVertex {
        vec3 position;
        vec4 color;
    };

    /// A text, or if `text` is empty, a rectangle from `place` to `far_corner` in the style's colour.
    struct HudItem {
        vec2 place;
        vec2 far_corner;
        TextStyle style;
        std::string text = {};
    };

    std::vector<Instances> instances;
    std::vector<std::pair<PointLight, vec3>> lights;
    std::vector<LineVertex> lines;
    std::vector<HudItem> hud_items;
    /// The lines of `Canvas::print`, each ending in a newline.
    std::string printed;
    vec2 size{1280, 720};
    vec2 pointer{0};
};

struct CanvasAccess;

}  // namespace detail

/// Singleton: immediate-mode drawing of lines, text (the HUD) and instances that are no entities. Presentation systems
/// fill it, on any thread; it is drawn and cleared at the end of the frame.
class Canvas {
public:
    static constexpr bool shoal_transient = true;
    /// The longest text that is drawn. A longer one is cut off.
    static constexpr std::size_t max_text_bytes = 16'384;

    /// Draws a Look once for each matrix, with a tint for each or none. These instances are uploaded in every frame,
    /// and are not interpolated between ticks.
    void draw(const Look& look, std::span<const LocalToWorld> matrices, std::span<const Tint> tints = {});

    /// Lights this picture by a light that is no entity.
    void light(const PointLight& light, vec3 position) { contents_.lights.emplace_back(light, position); }

    /// Draws a line in world space.
    void line(vec3 from, vec3 to, vec4 color);
    /// Draws the twelve edges of an axis-aligned box in world space.
    void box(vec3 low, vec3 high, vec4 color);

    // The HUD lies over the picture, in the order of drawing. Places count from the top left corner.

    /// The size of the HUD, which is 720 units high however many pixels the picture has.
    vec2 size() const { return contents_.size; }
    /// The position of the mouse, in the HUD's units.
    vec2 pointer() const { return contents_.pointer; }

    /// Draws UTF-8 text, in one or more lines.
    void text(std::string_view text, vec2 place, const TextStyle& style = {});
    /// Draws a filled rectangle on the HUD.
    void rectangle(vec2 low, vec2 high, vec4 color);
    /// Adds a line to the small text in the top left corner.
    void print(std::string_view text);

    /// Drops all that has been drawn in this frame.
    void clear();

private:
    friend struct detail::CanvasAccess;

    detail::CanvasContents contents_;
};

}  // namespace shoal
