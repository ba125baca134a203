#pragma once

#include <unordered_map>

#include "render/hud/fonts.hpp"

namespace shoal::detail {

/// A text as glyphs in lines. Its unit is the height of a line, so it serves for any size.
struct ShapedText {
    struct Line {
        /// One past its last glyph.
        std::size_t end;
        float width;
    };

    vec2 size() const { return {width, static_cast<float>(lines.size())}; }

    /// From left to right, each with its place from the left end of its line's baseline.
    std::vector<PlacedGlyph> glyphs;
    std::vector<Line> lines;
    float width = 0;
};

/// Turns UTF-8 into glyphs: it itemises by font, script and direction, shapes with HarfBuzz, and breaks lines where
/// Unicode allows. Results are kept for as long as they are asked for in each frame.
class TextShaper {
public:
    explicit TextShaper(Fonts fonts) : fonts_(std::move(fonts)) {}

    const Fonts& fonts() const { return fonts_; }
    /// Lines are no wider than `wrap`, unless that is 0. The result lasts until `end_frame`.
    const ShapedText& shape(std::string_view text, float wrap = 0);
    void end_frame();

private:
    struct Entry {
        std::string text;
        float wrap;
        ShapedText shaped;
        std::uint64_t used_in = 0;
    };

    Fonts fonts_;
    std::unordered_multimap<std::size_t, Entry> cache_;
    std::uint64_t frame_ = 0;
};

}  // namespace shoal::detail
