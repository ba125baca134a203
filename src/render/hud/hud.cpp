#include "render/hud/hud.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "render/canvas_access.hpp"

namespace shoal::detail {
namespace {

constexpr int atlas_side = 2048;
constexpr float tallest_line = 1000;
/// The distance of the baseline from the top of a line, as a share of the line's height.
constexpr float base_line_share = 0.78F;

constexpr float printed_size = 20;
constexpr float least_printed_pixels = 11;

}  // namespace

Hud::Hud(gl::Program program, Fonts fonts) : program_(std::move(program)), fonts_(std::move(fonts)) {
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, atlas_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas_side, atlas_side, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    gl::set_sampling(GL_NEAREST, GL_NEAREST);
    const std::uint8_t for_rectangles = 255;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &for_rectangles);
    clear_atlas();
}

void Hud::draw(const CanvasContents& contents, std::span<const std::string> problems, ivec2 size) {
    gl::PassState{.tests_depth = false, .blends = true}.apply();
    program_.use();
    program_.set("u_size", vec2(size));
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, atlas_);
    const float scale = static_cast<float>(size.y) / CanvasAccess::height;
    for (const CanvasContents::HudItem& item : contents.hud_items) {
        if (item.text.empty()) {
            add_quad(item.place * scale, item.far_corner * scale, vec2(0.5F), vec2(0), item.style.color);
            continue;
        }
        TextStyle style = item.style;
        style.size *= scale;
        add_text(item.text, item.place * scale, style);
    }

    const float small = std::max(printed_size * scale, least_printed_pixels);
    // Printed text lies on a dark panel, since the sky behind it may be as light as the text.
    const float margin = 0.6F * small;
    if (!contents.printed.empty()) {
        const vec2 extent = measure(decode(contents.printed), std::round(small));
        add_quad(vec2(margin / 2), vec2(1.5F * margin) + extent, vec2(0.5F), vec2(0), {0, 0, 0, 0.3F});
    }
    add_text(contents.printed, vec2(margin), {.size = small, .color = {0.94F, 0.98F, 1, 1}});
    vec2 place(margin, static_cast<float>(size.y) - margin);
    for (const std::string_view problem : problems) {
        add_text(problem.substr(0, Canvas::max_text_bytes), place, {small, {1, 0.45F, 0.4F, 1}, {0, 1}});
        place.y -= small;
    }
    flush();
}

void Hud::add_quad(vec2 low, vec2 high, vec2 texel, vec2 texels, vec4 color) {
    for (const vec2 way : {vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(1, 0)})
        corners_.push_back({glm::mix(low, high, way), texel + texels * way, color});
}

std::u32string_view Hud::decode(std::string_view text) {
    valid_utf8_.clear();
    code_points_.clear();
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid_utf8_));
    utf8::unchecked::utf8to32(valid_utf8_.begin(), valid_utf8_.end(), std::back_inserter(code_points_));
    return code_points_;
}

void Hud::add_text(std::string_view encoded, vec2 place, const TextStyle& style) {
    if (!(style.size >= 1)) return;
    const std::u32string_view text = decode(encoded);
    const float height = std::round(std::min(style.size, tallest_line));
    const auto pixels = static_cast<int>(height);
    const auto lines = static_cast<float>(std::ranges::count(text, U'\n') + 1);
    vec2 pen(0, place.y + height * (base_line_share - style.anchor.y * lines));
    for (std::size_t start = 0; start < text.size(); pen.y += height) {
        const std::u32string_view line = text.substr(start, text.find(U'\n', start) - start);
        start += line.size() + 1;
        pen.x = place.x - style.anchor.x * measure(line, height).x;
        if (style.shadow) add_line(line, pen + std::ceil(height / 24), pixels, {0, 0, 0, 0.6F * style.color.a});
        add_line(line, pen, pixels, style.color);
    }
}

vec2 Hud::measure(std::u32string_view text, float height) {
    vec2 extent(0);
    float width = 0;
    for (const char32_t character : text) {
        width = character == '\n' ? 0 : width + find(character, static_cast<int>(height)).glyph.advance;
        extent = {std::max(extent.x, width), extent.y + (character == '\n' ? height : 0)};
    }
    return extent;
}

void Hud::add_line(std::u32string_view line, vec2 pen, int height, vec4 color) {
    for (const char32_t character : line) {
        const auto& [glyph, texel] = find(character, height);
        const vec2 corner = glm::round(pen) + vec2(glyph.offset);
        add_quad(corner, corner + vec2(glyph.size), texel, glyph.size, color);
        pen.x += glyph.advance;
    }
}

const Hud::AtlasGlyph& Hud::find(char32_t character, int height) {
    if (const auto found = glyphs_.find({character, height}); found != glyphs_.end()) return found->second;
    Glyph glyph = character == '\r' ? Glyph() : fonts_.draw(character == '\t' ? ' ' : character, height);
    if (std::max(glyph.size.x, glyph.size.y) >= atlas_side) glyph.size = ivec2(0);
    if (cursor_.x + glyph.size.x > atlas_side) cursor_ = {0, next_shelf_};
    if (cursor_.y + glyph.size.y > atlas_side) {
        flush();
        clear_atlas();
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, cursor_.x, cursor_.y, glyph.size.x, glyph.size.y, GL_RED, GL_UNSIGNED_BYTE,
                    glyph.coverage.data());
    const AtlasGlyph stored{{glyph.size, glyph.offset, glyph.advance}, cursor_};
    cursor_.x += glyph.size.x;
    next_shelf_ = std::max(next_shelf_, cursor_.y + glyph.size.y);
    return glyphs_[{character, height}] = stored;
}

void Hud::clear_atlas() {
    glyphs_.clear();
    cursor_ = {1, 0};
    next_shelf_ = 1;
}

void Hud::flush() {
    vertices_.fill(std::span(corners_));
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners_.size()));
    corners_.clear();
}

}  // namespace shoal::detail
