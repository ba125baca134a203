#include <shoal/render/canvas.hpp>

#include <shoal/core/check.hpp>
#include <shoal/transform/debug_draw.hpp>

#include <algorithm>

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

void Canvas::text(std::string_view text, vec2 place, const TextStyle& style) {
    if (!text.empty())
        contents_.hud_items.push_back({place, place, style, std::string(text.substr(0, max_text_bytes))});
}

void Canvas::rectangle(vec2 low, vec2 high, vec4 color) {
    contents_.hud_items.push_back({low, high, {.color = color}});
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
    contents_.printed.clear();
}

void Canvas::print(std::string_view text) {
    if (contents_.printed.size() >= max_text_bytes) return;
    contents_.printed.append(text.substr(0, max_text_bytes - contents_.printed.size())) += '\n';
}

}  // namespace shoal
