#include <shoal/core/detail/glue.hpp>
#include <shoal/debugger/extensions.hpp>
#include <shoal/navigation/mesh.hpp>
#include <shoal/navigation/plugin.hpp>

#include <imgui.h>

namespace shoal::detail {
namespace {

/// Draws the navigation mesh, flow fields and agents into the view, with switches in its corner. It shows nothing in a
/// world without a mesh.
struct NavigationOverlay {
    bool show_mesh = true;
    bool show_fields = false;
    bool show_agents = true;

    void operator()(const World& world, const DebuggerViewport& viewport) {
        const auto* const mesh = world.try_singleton<NavMesh>();
        const auto* const lines = world.try_singleton<DebugDraw>();
        if (!mesh || mesh->polygon_count() == 0 || !lines) return;
        // The switches of the colliders are in the corner itself.
        ImGui::SetNextWindowPos({viewport.size.x - 8, 16 + 3 * ImGui::GetFrameHeightWithSpacing()}, ImGuiCond_Always,
                                {1, 0});
        ImGui::Begin(
            "navigation", nullptr,
            ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::Checkbox("Navigation mesh", &show_mesh);
        ImGui::Checkbox("Flow fields", &show_fields);
        ImGui::Checkbox("Agents and paths", &show_agents);
        ImGui::End();
        if (show_mesh) draw_nav_mesh(world, *lines);
        if (show_fields) draw_flow_fields(world, *lines);
        if (show_agents) draw_nav_agents(world, *lines);
    }
};

void attach_navigation(DebuggerExtensions& debugger) { debugger.overlays.emplace_back(NavigationOverlay()); }

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(navigation_debugger, shoal::detail::attach_navigation);
