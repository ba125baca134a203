#pragma once

#include <shoal/render/canvas.hpp>

#include <map>

#include "render/gl/state.hpp"
#include "render/hud/fonts.hpp"

namespace shoal::detail {

/// Draws the HUD's text and rectangles. Glyphs are rasterised into one atlas texture as they are needed, at their size
/// on the screen.
class Hud {
public:
    Hud(gl::Program program, Fonts fonts);

    /// Draws a canvas's HUD, and the problems at its foot, into the bound framebuffer. `size` is that of the viewport.
    void draw(const CanvasContents& contents, std::span<const std::string> problems, ivec2 size);

private:
    struct QuadVertex {
        vec2 pixel;
        vec2 texel;
        vec4 color;
    };

    /// A glyph's metrics, without its bitmap, and its place in the atlas.
    struct AtlasGlyph {
        Glyph glyph;
        ivec2 texel;
    };

    /// The code points of UTF-8 text, with U+FFFD for each invalid sequence. The result lasts until the next call.
    std::u32string_view decode(std::string_view text);
    void add_quad(vec2 low, vec2 high, vec2 texel, vec2 texels, vec4 color);
    /// Adds the quads of a text of one or more lines. `place` and the style's size are in pixels.
    void add_text(std::string_view encoded, vec2 place, const TextStyle& style);
    /// The extent of a text in pixels: the width of its widest line, and the height of the lines that end in a newline.
    vec2 measure(std::u32string_view text, float height);
    void add_line(std::u32string_view line, vec2 pen, int height, vec4 color);
    /// Returns a glyph of the atlas, adding it if need be. The result lasts until the next call.
    const AtlasGlyph& find(char32_t character, int height);
    void clear_atlas();
    /// Draws the quads that have been added, in one call.
    void flush();

    gl::Program program_;
    Fonts fonts_;
    gl::Vertices vertices_{2, 2, 4};
    std::vector<QuadVertex> corners_;
    /// The scratch buffers of `decode`.
    std::string valid_utf8_;
    std::u32string code_points_;

    gl::Texture atlas_;
    std::map<std::pair<char32_t, int>, AtlasGlyph> glyphs_;
    /// The atlas is filled by shelf packing: `cursor_` is where the next glyph goes, and `next_shelf_` the top of the
    /// next shelf.
    ivec2 cursor_{0};
    int next_shelf_ = 0;
};

}  // namespace shoal::detail
