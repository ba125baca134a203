#include <algorithm>

#include <shoal/ecs/untyped.hpp>

#include "debugger/entity_list.hpp"
#include "debugger/panels.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

constexpr std::uint64_t visible_rows = 9;
constexpr float scroller_width = 14;

void draw_entity_row(DebugTarget& target, Entity entity) {
    ImGui::PushID(static_cast<int>(entity.index));
    if (selectable_row(target.label_of(entity), entity == target.selected)) target.selected = entity;
    ImGui::SameLine();
    show_text(components_of(*target.world, entity), dim_color);
    ImGui::PopID();
}

}  // namespace

void EntitiesView::draw(DebugTarget& target, Inspector& inspector) {
    ImGui::PushItemWidth((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
    edit_text("##components", components_, "components: Boid -Prefab");
    ImGui::SameLine();
    edit_text("##name", name_, "name or id");
    ImGui::PopItemWidth();

    const EntityList list(*target.world, components_, name_);
    show_text(concat({with_commas(list.size()), " of ", with_commas(target.world->entity_count()), " entities"}),
              dim_color);

    // The list scrolls by rows, since the pixels of a million rows are more than a float can count.
    const std::uint64_t top = 0;
    const std::uint64_t bottom = list.size() - std::min<std::uint64_t>(list.size(), visible_rows);
    const float height = static_cast<float>(visible_rows) * ImGui::GetTextLineHeightWithSpacing();
    ImGui::BeginChild("list", {-scroller_width - 4, height}, false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const double wheel = ImGui::IsWindowHovered() ? 3 * ImGui::GetIO().MouseWheel : 0;
    first_row_ = static_cast<std::uint64_t>(
        std::clamp(static_cast<double>(first_row_) - wheel, 0.0, static_cast<double>(bottom)));
    for (std::uint64_t row = first_row_; row < std::min<std::uint64_t>(list.size(), first_row_ + visible_rows); ++row)
        draw_entity_row(target, list[static_cast<std::size_t>(row)]);
    ImGui::EndChild();
    ImGui::SameLine(0, 4);
    std::uint64_t from_bottom = bottom - first_row_;
    if (ImGui::VSliderScalar("##scroller", {scroller_width, height}, ImGuiDataType_U64, &from_bottom, &top, &bottom, "",
                             ImGuiSliderFlags_NoRoundToFormat)) {
        first_row_ = bottom - from_bottom;
    }

    ImGui::Separator();
    ImGui::BeginChild("inspector");
    inspector.draw_entity(target);
    ImGui::EndChild();
}

}  // namespace shoal::detail
