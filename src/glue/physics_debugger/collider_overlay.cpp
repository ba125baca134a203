#include <shoal/core/detail/glue.hpp>
#include <shoal/debugger/extensions.hpp>
#include <shoal/debugger/widgets.hpp>
#include <shoal/physics/collider.hpp>
#include <shoal/physics/plugin.hpp>
#include <shoal/transform/debug_draw.hpp>

#include <imgui.h>

namespace shoal::detail {
namespace {

using namespace debug_ui;

/// Draws colliders and contacts over the view, with switches in its corner. It shows nothing in a world without
/// colliders.
class ColliderOverlay {
public:
    ColliderOverlay() { marks_.enabled = true; }

    void draw(const World& world, const DebuggerViewport& viewport);

private:
    bool show_colliders_ = true;
    bool show_contacts_ = true;
    DebugDraw marks_;
    std::vector<DebugDraw::Line> lines_;
};

void ColliderOverlay::draw(const World& world, const DebuggerViewport& viewport) {
    if (world.query<With<Collider>>().empty()) return;
    ImGui::SetNextWindowPos({viewport.size.x - 8, 8}, ImGuiCond_Always, {1, 0});
    ImGui::Begin(
        "physics", nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::Checkbox("Colliders", &show_colliders_);
    ImGui::Checkbox("Contacts", &show_contacts_);
    ImGui::End();
    if (show_colliders_) draw_colliders(world, world.singleton<DebugDraw>());
    if (!show_contacts_) return;

    // Contacts lie between solid things, so they are drawn on top of the picture.
    draw_contacts(world, marks_);
    marks_.take(lines_);
    for (const auto& [from, to, color] : lines_) {
        const std::optional<vec3> a = viewport.project(from);
        const std::optional<vec3> b = viewport.project(to);
        if (a && b)
            ImGui::GetBackgroundDrawList()->AddLine({a->x, a->y}, {b->x, b->y}, ImColor(color.r, color.g, color.b));
    }
}

void attach(DebuggerExtensions& debugger) {
    debugger.overlays.emplace_back(
        [overlay = std::make_shared<ColliderOverlay>()](const World& world, const DebuggerViewport& viewport) {
            overlay->draw(world, viewport);
        });
}

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(physics_debugger, shoal::detail::attach);
