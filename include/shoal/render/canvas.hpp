#pragma once

#include <shoal/core/function.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/lights.hpp>
#include <shoal/visual/look.hpp>

#include <memory>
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
    /// The width at which lines wrap, or 0 for none.
    float wrap = 0;
};

/// How `Canvas::image` draws.
struct ImageStyle {
    /// The tint, with alpha.
    vec4 color{1};
    /// The part of the texture: left, top, width and height, as shares of it.
    vec4 part{0, 0, 1, 1};
    /// For a nine-slice: the texels at each edge that do not stretch, and the canvas's units for each of them.
    float border = 0;
    float border_scale = 1;
    /// Off, a magnified image shows square texels.
    bool smooth = true;
};

namespace detail {

struct ShapedText;
class TextShaper;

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

    /// A text at `place`; or from there to `far_corner`, an image or else a rectangle in the style's colour.
    struct HudItem {
        /// The left, top, right and bottom of what may show of it.
        vec4 clip;
        vec2 place;
        vec2 far_corner;
        TextStyle style;
        const ShapedText* text = nullptr;
        float radius = 0;
        /// An index of `images`.
        int image = -1;
    };

    std::vector<Instances> instances;
    std::vector<std::pair<PointLight, vec3>> lights;
    std::vector<LineVertex> lines;
    std::vector<HudItem> hud_items;
    std::vector<std::pair<std::string, ImageStyle>> images;
    /// It owns the items' texts.
    std::shared_ptr<TextShaper> shaper;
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
    vec2 size() const { return region_.size.x > 0 ? region_.size : contents_.size; }
    /// The position of the mouse, in the HUD's units. In a frame with a click, it is that of the click.
    vec2 pointer() const { return (contents_.pointer - region_.origin) / region_.scale; }

    /// Draws UTF-8 text, in one or more lines.
    void text(std::string_view text, vec2 place, const TextStyle& style = {});
    /// The width and the height that `text` would fill.
    vec2 measure(std::string_view text, const TextStyle& style = {});
    /// Draws a filled rectangle on the HUD, with corners of this radius.
    void rectangle(vec2 low, vec2 high, vec4 color, float radius = 0);
    /// Draws a texture of the Assets on the HUD.
    void image(std::string_view texture, vec2 low, vec2 high, const ImageStyle& style = {});
    /// Cuts what `draw` draws off at a rectangle.
    void clipped(vec2 low, vec2 high, FunctionRef<void()> draw);
    /// Lets `draw` take a part of the HUD for the whole, as a split screen wants. `area` is as in a Viewport, and all
    /// that is drawn is `scale` times its usual size.
    void in_area(vec4 area, float scale, FunctionRef<void()> draw);
    /// Adds a line to the small text in the top left corner.
    void print(std::string_view text);

    /// Drops all that has been drawn in this frame.
    void clear();

private:
    friend struct detail::CanvasAccess;

    /// Where the calls draw, in the units of the whole HUD.
    struct Region {
        vec2 origin{0};
        float scale = 1;
        /// In its own units, or 0 for the whole HUD.
        vec2 size{0};
        vec4 clip{-1e9F, -1e9F, 1e9F, 1e9F};
    };

    vec2 to_hud(vec2 place) const { return region_.origin + place * region_.scale; }
    const detail::ShapedText& shape(std::string_view text, const TextStyle& style);

    detail::CanvasContents contents_;
    Region region_;
};

}  // namespace shoal
