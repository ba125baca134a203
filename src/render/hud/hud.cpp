#include "render/hud/hud.hpp"

#include <algorithm>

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

Hud::Hud(gl::Program program, std::shared_ptr<TextShaper> shaper)
    : program_(std::move(program)), shaper_(std::move(shaper)) {
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, atlas_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas_side, atlas_side, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    gl::set_sampling(GL_NEAREST, GL_NEAREST);
    const std::uint8_t for_rectangles = 255;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &for_rectangles);
    clear_atlas();
}

void Hud::draw(const CanvasContents& contents, const Assets& assets, GpuAssetCache& textures,
               std::vector<std::string>& problems, ivec2 size) {
    gl::PassState{.tests_depth = false, .blends = true}.apply();
    program_.use();
    program_.set("u_size", vec2(size));
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, atlas_);
    const float scale = static_cast<float>(size.y) / CanvasAccess::height;
    for (const CanvasContents::HudItem& item : contents.hud_items) {
        clip_ = item.clip * scale;
        if (item.text) {
            TextStyle style = item.style;
            style.size *= scale;
            add_text(*item.text, item.place * scale, style);
        } else if (item.image < 0) {
            add_rectangle(item.place * scale, item.far_corner * scale, item.style.color, item.radius * scale);
        } else if (const auto texture = assets.texture(contents.images[item.image].first)) {
            ImageStyle style = contents.images[item.image].second;
            style.border_scale *= scale;
            flush();
            textures.bind(gl::Unit::texture, *texture, **texture,
                          {Material::Wrap::clamp, Material::Wrap::clamp, style.smooth, true});
            draw_image(vec2((*texture)->width, (*texture)->height), item.place * scale, item.far_corner * scale, style);
        } else if (std::ranges::count(problems, texture.error().message) == 0) {
            problems.push_back(texture.error().message);
        }
    }
    clip_ = {0, 0, size};
    add_small_print(contents.printed, problems, size, scale);
    flush();
}

void Hud::add_small_print(std::string_view printed, std::span<const std::string> problems, vec2 size, float scale) {
    const float small = std::round(std::max(printed_size * scale, least_printed_pixels));
    // Printed text lies on a dark panel, since the sky behind it may be as light as the text.
    const float margin = 0.6F * small;
    if (!printed.empty()) {
        const ShapedText& text = shaper_->shape(printed.substr(0, printed.size() - 1));
        add_rectangle(vec2(margin / 2), vec2(1.5F * margin) + text.size() * small, {0, 0, 0, 0.3F});
        add_text(text, vec2(margin), {.size = small, .color = {0.94F, 0.98F, 1, 1}});
    }
    vec2 place(margin, size.y - margin);
    for (const std::string_view problem : problems) {
        add_text(shaper_->shape(problem.substr(0, Canvas::max_text_bytes)), place,
                 {small, {1, 0.45F, 0.4F, 1}, {0, 1}});
        place.y -= small;
    }
}

void Hud::add_quad(vec2 low, vec2 high, vec2 source_low, vec2 source_high, vec4 color, vec3 shape) {
    const vec2 from = glm::max(low, vec2(clip_));
    const vec2 to = glm::min(high, vec2(clip_.z, clip_.w));
    if (!(from.x < to.x && from.y < to.y)) return;
    const vec2 slope = (source_high - source_low) / (high - low);
    for (const vec2 corner : {from, vec2(from.x, to.y), to, from, to, vec2(to.x, from.y)})
        corners_.push_back({corner, source_low + slope * (corner - low), color, shape});
}

void Hud::add_rectangle(vec2 low, vec2 high, vec4 color, float radius) {
    std::tie(low, high) = std::pair(glm::min(low, high), glm::max(low, high));
    if (!(radius > 0)) return add_quad(low, high, vec2(0.5F), vec2(0.5F), color);
    const vec2 half = (high - low) / 2.0F;
    if (half.x > 0 && half.y > 0)
        add_quad(low - 1.0F, high + 1.0F, -half - 1.0F, half + 1.0F, color, {half, std::min({radius, half.x, half.y})});
}

void Hud::draw_image(vec2 texels, vec2 low, vec2 high, const ImageStyle& style) {
    const vec2 first(style.part);
    const vec2 last = first + vec2(style.part.z, style.part.w);
    const vec2 inset = glm::sign(last - first) * style.border / texels;
    const vec2 edge = glm::min(vec2(style.border * style.border_scale), (high - low) / 2.0F);
    const std::array<vec2, 4> places{low, low + edge, high - edge, high};
    const std::array<vec2, 4> sources{first, first + inset, last - inset, last};
    for (std::size_t y = 0; y < 3; ++y) {
        for (std::size_t x = 0; x < 3; ++x) {
            add_quad({places[x].x, places[y].y}, {places[x + 1].x, places[y + 1].y}, {sources[x].x, sources[y].y},
                     {sources[x + 1].x, sources[y + 1].y}, style.color, {0, 0, -1});
        }
    }
    flush();
    gl::bind(gl::Unit::texture, GL_TEXTURE_2D, atlas_);
}

void Hud::add_text(const ShapedText& text, vec2 place, const TextStyle& style) {
    if (!(style.size >= 1)) return;
    const float height = std::min(style.size, tallest_line);
    vec2 pen(0, place.y + height * (base_line_share - style.anchor.y * text.size().y));
    for (std::size_t first = 0; const auto [end, width] : text.lines) {
        const std::span<const PlacedGlyph> glyphs = std::span(text.glyphs).subspan(first, end - first);
        pen.x = place.x - style.anchor.x * width * height;
        if (pen.y > clip_.y - height && pen.y < clip_.w + 2 * height) {
            if (style.shadow) add_glyphs(glyphs, pen + std::ceil(height / 24), height, {0, 0, 0, 0.6F * style.color.a});
            add_glyphs(glyphs, pen, height, style.color);
        }
        pen.y += height;
        first = end;
    }
}

void Hud::add_glyphs(std::span<const PlacedGlyph> glyphs, vec2 pen, float height, vec4 color) {
    const auto pixels = static_cast<int>(std::lround(height));
    for (const PlacedGlyph& each : glyphs) {
        const auto& [glyph, texel] = find(each.id, pixels);
        const vec2 corner = glm::floor(pen + each.place * height + 0.5F) + vec2(glyph.offset);
        add_quad(corner, corner + vec2(glyph.size), texel, texel + glyph.size, color);
    }
}

const Hud::AtlasGlyph& Hud::find(GlyphId id, int height) {
    const std::uint64_t key = static_cast<std::uint64_t>(id.face - Fonts::strokes) << 48 |
                              static_cast<std::uint64_t>(height) << 32 | id.index;
    if (const auto found = glyphs_.find(key); found != glyphs_.end()) return found->second;
    Glyph glyph = shaper_->fonts().draw(id, height);
    if (std::max(glyph.size.x, glyph.size.y) >= atlas_side) glyph.size = ivec2(0);
    if (cursor_.x + glyph.size.x > atlas_side) cursor_ = {0, next_shelf_};
    if (cursor_.y + glyph.size.y > atlas_side) {
        flush();
        clear_atlas();
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (!glyph.coverage.empty())  // WebGL takes a space's null pointer for an error.
        glTexSubImage2D(GL_TEXTURE_2D, 0, cursor_.x, cursor_.y, glyph.size.x, glyph.size.y, GL_RED, GL_UNSIGNED_BYTE,
                        glyph.coverage.data());
    const AtlasGlyph stored{{glyph.size, glyph.offset}, cursor_};
    cursor_.x += glyph.size.x;
    next_shelf_ = std::max(next_shelf_, cursor_.y + glyph.size.y);
    return glyphs_[key] = stored;
}

void Hud::clear_atlas() {
    glyphs_.clear();
    cursor_ = {1, 0};
    next_shelf_ = 1;
}

void Hud::flush() {
    if (corners_.empty()) return;
    vertices_.fill(std::span(corners_));
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners_.size()));
    corners_.clear();
}

}  // namespace shoal::detail
