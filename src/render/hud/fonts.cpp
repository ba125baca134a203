#include "render/hud/fonts.hpp"

#include <shoal/core/read_log.hpp>

#include <ft2build.h>
#include FT_FREETYPE_H
#include <stb_easy_font.h>

#include <algorithm>
#include <array>

namespace shoal::detail {
namespace {

/// The font size (em) as a share of the line height.
constexpr float em_per_line = 0.82F;

FT_Library start_freetype() {
    FT_Library library = nullptr;
    FT_Init_FreeType(&library);
    return library;
}

/// Rasterises an ASCII character with stb_easy_font, which needs no font file.
Glyph rasterize_strokes(char32_t character, int height) {
    constexpr int line = 12;
    constexpr int base_line = 7;
    const int zoom = std::max(1, (height + line / 2) / line);
    char text[] = {character >= ' ' && character <= '~' ? static_cast<char>(character) : '?', '\0'};
    const int width = stb_easy_font_width(text) * zoom;
    Glyph glyph{{width + zoom, line * zoom}, {0, -base_line * zoom}, static_cast<float>(width)};
    glyph.coverage.resize(static_cast<std::size_t>(glyph.size.x) * glyph.size.y);

    // stb_easy_font writes four corners of 16 bytes for each stroke, and no letter has more than 16 strokes.
    std::array<vec4, 64> corners{};
    const int strokes = stb_easy_font_print(0, 0, text, nullptr, corners.data(), sizeof corners);
    for (std::size_t first = 0; std::cmp_less(first, 4 * strokes); first += 4) {
        const ivec2 low = glm::clamp(ivec2(corners[first]) * zoom, ivec2(0), glyph.size);
        const ivec2 high = glm::clamp(ivec2(corners[first + 2]) * zoom, low, glyph.size);
        for (int y = low.y; y < high.y; ++y)
            std::fill_n(glyph.coverage.begin() + std::ptrdiff_t{y} * glyph.size.x + low.x, high.x - low.x, 255);
    }
    return glyph;
}

std::optional<Glyph> rasterize_with(FT_Face face, char32_t character, int height) {
    const FT_UInt index = FT_Get_Char_Index(face, character);
    const auto em = static_cast<FT_F26Dot6>(64 * em_per_line * static_cast<float>(height));
    if (index == 0 || FT_Set_Char_Size(face, 0, em, 72, 72) != 0 ||
        FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return std::nullopt;
    const FT_GlyphSlotRec& slot = *face->glyph;
    Glyph glyph{ivec2(slot.bitmap.width, slot.bitmap.rows),
                {slot.bitmap_left, -slot.bitmap_top},
                static_cast<float>(slot.linearHoriAdvance) / 65536};
    for (std::ptrdiff_t y = 0; y < glyph.size.y; ++y) {
        const unsigned char* const row = slot.bitmap.buffer + y * slot.bitmap.pitch;
        glyph.coverage.insert(glyph.coverage.end(), row, row + glyph.size.x);
    }
    return glyph;
}

}  // namespace

Fonts::Fonts() : library_(start_freetype(), FT_Done_FreeType) {}

Status Fonts::add(const std::string& path) {
    FT_Face face = nullptr;
    ReadLog::note(path);
    const FT_Error error = FT_New_Face(library_.get(), path.c_str(), 0, &face);
    if (error == FT_Err_Cannot_Open_Resource) return Error{concat({"cannot open the font '", path, "'"})};
    if (error != 0 || !FT_IS_SCALABLE(face)) return Error{concat({"'", path, "' is no TrueType or OpenType font"})};
    faces_.push_back(face);
    return {};
}

void Fonts::add_system_fonts() {
    for (const auto& places : {std::span(latin_fonts), std::span(cjk_fonts)})
        static_cast<void>(std::ranges::any_of(places, [&](const char* path) { return static_cast<bool>(add(path)); }));
}

Glyph Fonts::draw(char32_t character, int height) const {
    for (const char32_t wanted : {character, U'?'}) {
        for (FT_Face face : faces_) {
            if (std::optional<Glyph> glyph = rasterize_with(face, wanted, height)) return *std::move(glyph);
        }
    }
    return rasterize_strokes(character, height);
}

}  // namespace shoal::detail
