#include "render/hud/fonts.hpp"

#include <shoal/core/read_log.hpp>

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <array>

#include "render/hud/font_files.hpp"

namespace shoal::detail {
namespace {

/// The font size (em) as a share of the line height.
constexpr float em_per_line = 0.82F;

FT_Library start_freetype() {
    FT_Library library = nullptr;
    FT_Init_FreeType(&library);
    return library;
}

/// The height of a line of the stroke font, in its own pixels.
constexpr int stroke_line = 12;

int stroke_width(char32_t character) {
    char text[] = {static_cast<char>(character), '\0'};
    return stb_easy_font_width(text);
}

/// Rasterises an ASCII character with stb_easy_font, which needs no font file.
Glyph rasterize_strokes(char32_t character, int height) {
    constexpr int base_line = 7;
    const int zoom = std::max(1, height / stroke_line);
    char text[] = {static_cast<char>(character), '\0'};
    Glyph glyph{ivec2(stroke_width(character) + 1, stroke_line) * zoom, {0, -base_line * zoom}};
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

Glyph rasterize_with(FT_Face face, FT_UInt index, int height) {
    const auto em = static_cast<FT_F26Dot6>(64 * em_per_line * static_cast<float>(height));
    if (FT_Set_Char_Size(face, 0, em, 72, 72) != 0 ||
        FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return {};
    const FT_GlyphSlotRec& slot = *face->glyph;
    Glyph glyph{ivec2(slot.bitmap.width, slot.bitmap.rows), {slot.bitmap_left, -slot.bitmap_top}};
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
    const std::unique_ptr<hb_blob_t, void (*)(hb_blob_t*)> file(hb_blob_create_from_file(path.c_str()),
                                                                hb_blob_destroy);
    const std::unique_ptr<hb_face_t, void (*)(hb_face_t*)> first(hb_face_create(file.get(), 0), hb_face_destroy);
    if (hb_face_get_glyph_count(first.get()) == 0)
        return Error{concat({"'", path, "' is no TrueType or OpenType font"})};
    faces_.push_back({face, {hb_font_create(first.get()), hb_font_destroy}});
    return {};
}

void Fonts::add_system_fonts() {
    const auto can_add = [&](const std::string& path) { return static_cast<bool>(add(path)); };
    std::ranges::for_each(packaged_fonts(), can_add);
    for (const auto& places : {system_latin_fonts(), system_cjk_fonts()})
        static_cast<void>(std::ranges::any_of(places, can_add));
}

std::optional<int> Fonts::face_with(char32_t character) const {
    for (int index = 0; const Face& face : faces_) {
        if (FT_Get_Char_Index(face.outlines, character) != 0) return index;
        ++index;
    }
    return character >= ' ' && character <= '~' ? std::optional(strokes) : std::nullopt;
}

float Fonts::shape(int face, std::span<const std::uint32_t> text, std::size_t first, std::size_t end,
                   std::uint32_t script, bool is_leftwards, std::vector<PlacedGlyph>& glyphs) const {
    float pen = 0;
    if (face == strokes) {
        for (const std::uint32_t code : text.subspan(first, end - first)) {
            if (code < ' ' || code > '~') continue;
            glyphs.push_back({{strokes, code}, {pen, 0}});
            pen += static_cast<float>(stroke_width(code)) / stroke_line;
        }
        return pen;
    }
    const std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_add_codepoints(buffer.get(), text.data(), static_cast<int>(text.size()), static_cast<unsigned>(first),
                             static_cast<int>(end - first));
    hb_buffer_set_direction(buffer.get(), is_leftwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer.get(), static_cast<hb_script_t>(script));
    hb_font_t* const font = faces_[face].tables.get();
    hb_shape(font, buffer.get(), nullptr, 0);

    const float unit = em_per_line / static_cast<float>(hb_face_get_upem(hb_font_get_face(font)));
    const hb_glyph_info_t* const infos = hb_buffer_get_glyph_infos(buffer.get(), nullptr);
    const hb_glyph_position_t* const moves = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
    for (unsigned i = 0; i < hb_buffer_get_length(buffer.get()); ++i) {
        glyphs.push_back(
            {{face, infos[i].codepoint}, vec2(pen, 0) + unit * vec2(moves[i].x_offset, -moves[i].y_offset)});
        pen += unit * static_cast<float>(moves[i].x_advance);
    }
    return pen;
}

Glyph Fonts::draw(GlyphId id, int height) const {
    return id.face == strokes ? rasterize_strokes(id.index, height)
                              : rasterize_with(faces_[id.face].outlines, id.index, height);
}

}  // namespace shoal::detail
