#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): FreeType's and HarfBuzz's.
struct hb_font_t;
struct FT_LibraryRec_;
struct FT_FaceRec_;
// NOLINTEND(readability-identifier-naming)

namespace shoal::detail {

/// A glyph of one font of the chain.
struct GlyphId {
    int face;
    std::uint32_t index;
};

struct PlacedGlyph {
    GlyphId id;
    /// In line heights; y is down.
    vec2 place;
};

/// A rasterised glyph.
struct Glyph {
    ivec2 size{0};
    /// The offset of the bitmap's top left corner from the pen on the baseline; y is down.
    ivec2 offset{0};
    /// The bitmap: a byte of coverage for each pixel, in rows from the top.
    std::vector<std::uint8_t> coverage = {};
};

/// A fallback chain of fonts, which HarfBuzz shapes and FreeType rasterises.
class Fonts {
public:
    /// In place of a face: a built-in stroke font, which has ASCII and serves where there is no other.
    static constexpr int strokes = -1;

    Fonts();

    /// Appends a TrueType or OpenType file to the chain.
    Status add(const std::string& path);
    /// Appends the system's DejaVu Sans and Noto Sans CJK, where they are installed.
    void add_system_fonts();

    /// The first face that has a character.
    std::optional<int> face_with(char32_t character) const;
    /// Shapes the part of a text from `first` to `end`, appends its glyphs from left to right, and returns its width in
    /// line heights. `script` is HarfBuzz's.
    float shape(int face, std::span<const std::uint32_t> text, std::size_t first, std::size_t end, std::uint32_t script,
                bool is_leftwards, std::vector<PlacedGlyph>& glyphs) const;
    /// Rasterises a glyph for lines that are `height` pixels apart.
    Glyph draw(GlyphId id, int height) const;

private:
    struct Face {
        /// `library_` owns and frees it.
        FT_FaceRec_* outlines;
        std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> tables;
    };

    std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
    std::vector<Face> faces_;
};

}  // namespace shoal::detail
