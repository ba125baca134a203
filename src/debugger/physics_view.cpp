#include "debugger/physics_view.hpp"

#include <shoal/physics/collider.hpp>
#include <shoal/physics/plugin.hpp>
#include <shoal/visual/camera.hpp>

#include "debugger/entity_list.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {

void PhysicsView::draw(const World& world, vec2 view) {
    if (world.query<With<Collider>>().empty()) return;
    ImGui::SetNextWindowPos({view.x - 8, 8}, ImGuiCond_Always, {1, 0});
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
    const mat4 world_to_clip = world.singleton<Camera>().world_to_clip(view.x / view.y);
    for (const auto& [from, to, color] : lines_) {
        const std::optional<vec3> a = project(world_to_clip, view, from);
        const std::optional<vec3> b = project(world_to_clip, view, to);
        if (a && b)
            ImGui::GetBackgroundDrawList()->AddLine({a->x, a->y}, {b->x, b->y}, ImColor(color.r, color.g, color.b));
    }
}

}  // namespace shoal::detail
