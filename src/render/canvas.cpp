#include <shoal/render/canvas.hpp>

#include <shoal/core/check.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/transform/debug_draw.hpp>

#include <algorithm>

#include "render/hud/text_shaper.hpp"

namespace shoal {

void Canvas::draw(const Look& look, std::span<const LocalToWorld> matrices, std::span<const Tint> tints) {
    SHOAL_REQUIRE(tints.empty() || tints.size() == matrices.size(), "cannot draw ", matrices.size(), " matrices with ",
                  tints.size(), " tints");
    SHOAL_REQUIRE(look == Look(look), "cannot draw a Look that holds a NaN");
    auto found = std::ranges::find(contents_.instances, look, &detail::CanvasContents::Instances::look);
    if (found == contents_.instances.end()) found = contents_.instances.insert(found, {look});
    found->matrices.insert(found->matrices.end(), matrices.begin(), matrices.end());
    found->tints.insert(found->tints.end(), tints.begin(), tints.end());
    found->tints.resize(found->matrices.size());
}

void Canvas::line(vec3 from, vec3 to, vec4 color) {
    contents_.lines.push_back({from, color});
    contents_.lines.push_back({to, color});
}

void Canvas::box(vec3 low, vec3 high, vec4 color) {
    detail::each_edge_of_box(low, high, [&](vec3 from, vec3 to) { line(from, to, color); });
}

const detail::ShapedText& Canvas::shape(std::string_view text, const TextStyle& style) {
    if (!contents_.shaper) {
        detail::Fonts fonts;
        fonts.add_system_fonts();
        contents_.shaper = std::make_shared<detail::TextShaper>(std::move(fonts));
    }
    return contents_.shaper->shape(text.substr(0, max_text_bytes), style.wrap / style.size);
}

void Canvas::text(std::string_view text, vec2 place, const TextStyle& style) {
    if (text.empty()) return;
    contents_.hud_items.push_back({region_.clip, to_hud(place), {}, style, &shape(text, style)});
    contents_.hud_items.back().style.size *= region_.scale;
}

vec2 Canvas::measure(std::string_view text, const TextStyle& style) { return shape(text, style).size() * style.size; }

void Canvas::rectangle(vec2 low, vec2 high, vec4 color, float radius) {
    contents_.hud_items.push_back(
        {region_.clip, to_hud(low), to_hud(high), {.color = color}, nullptr, radius * region_.scale});
}

void Canvas::image(std::string_view texture, vec2 low, vec2 high, const ImageStyle& style) {
    rectangle(low, high, style.color);
    contents_.hud_items.back().image = static_cast<int>(contents_.images.size());
    contents_.images.emplace_back(texture, style).second.border_scale *= region_.scale;
}

void Canvas::clipped(vec2 low, vec2 high, FunctionRef<void()> draw) {
    const detail::ScopeGuard restore([&, outer = region_] { region_ = outer; });
    region_.clip = {glm::max(to_hud(low), vec2(region_.clip)),
                    glm::min(to_hud(high), vec2(region_.clip.z, region_.clip.w))};
    draw();
}

void Canvas::in_area(vec4 area, float scale, FunctionRef<void()> draw) {
    SHOAL_REQUIRE(scale > 0 && area.z > 0 && area.w > 0, "an area of the canvas needs a size and a scale over 0");
    const vec2 corner = size() * vec2(area);
    const vec2 extent = size() * vec2(area.z, area.w);
    clipped(corner, corner + extent, [&] {
        region_ = {to_hud(corner), region_.scale * scale, extent / scale, region_.clip};
        draw();
    });
}

void Canvas::clear() {
    std::erase_if(contents_.instances,
                  [](const detail::CanvasContents::Instances& some) { return some.matrices.empty(); });
    for (detail::CanvasContents::Instances& some : contents_.instances) {
        some.matrices.clear();
        some.tints.clear();
    }
    contents_.lights.clear();
    contents_.lines.clear();
    contents_.hud_items.clear();
    contents_.images.clear();
    contents_.printed.clear();
    if (contents_.shaper) contents_.shaper->end_frame();
}

void Canvas::print(std::string_view text) {
    if (contents_.printed.size() >= max_text_bytes) return;
    contents_.printed.append(text.substr(0, max_text_bytes - contents_.printed.size())) += '\n';
}

}  // namespace shoal
