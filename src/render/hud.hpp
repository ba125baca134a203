#pragma once

#include <shoal/render/canvas.hpp>

#include <map>

#include "render/fonts.hpp"
#include "render/gl.hpp"

namespace shoal::detail {

/// Draws text and rectangles. Glyphs are drawn into one texture as they are needed, at their size on the screen.
class Hud {
public:
    Hud(gl::Program program, Fonts fonts);

    /// Into the bound framebuffer, whose viewport has this size.
    void draw(const Drawn& drawn, std::span<const std::string> problems, ivec2 size);

private:
    struct Corner {
        vec2 pixel;
        vec2 texel;
        vec4 color;
    };

    /// Without its coverage.
    struct Stored {
        Glyph glyph;
        ivec2 texel;
    };

    void add_quad(vec2 low, vec2 high, vec2 texel, vec2 texels, vec4 color);
    /// `place` and the style's size are in pixels.
    void add_text(std::string_view text, vec2 place, const TextStyle& style);
    /// The widest line, and the height of those that have ended.
    vec2 measure(std::string_view text, float height);
    void add_line(std::string_view line, vec2 pen, int height, vec4 color);
    const Stored& find(char32_t character, int height);
    void start_atlas();
    void flush();

    gl::Program program_;
    Fonts fonts_;
    gl::Vertices vertices_{2, 2, 4};
    std::vector<Corner> corners_;

    gl::Texture atlas_;
    std::map<std::pair<char32_t, int>, Stored> stored_;
    /// Glyphs fill it in shelves: where the next goes, and where the next shelf begins.
    ivec2 free_{0};
    int next_shelf_ = 0;
};

}  // namespace shoal::detail
