#include "debugger/panels.hpp"

#include "debugger/widgets.hpp"

namespace shoal::detail {

void SystemsView::draw(DebugTarget& target) {
    if (!target.app) return show_note("This world has no app, and so no systems.");
    if (!begin_table("systems", {"on", "system", "ms a run", "entities"}, 1)) return;
    const bool average_now = ImGui::GetTime() >= averaged_at_ + 0.5;
    if (average_now) averaged_at_ = ImGui::GetTime();

    Schedule& schedule = target.app->schedule();
    std::string group;
    for (const SystemReport& system : schedule.report()) {
        if (std::exchange(group, system.group) != system.group) {
            ImGui::TableNextRow();
            ImGui::TableSetColumnIndex(1);
            show_text(group, dim_color);
        }
        Average& average = averages_[{target.app, system.name}];
        if (average_now && system.runs > average.runs) {
            const std::chrono::duration<double, std::milli> spent = system.total_time - average.total;
            average = {system.runs, system.total_time, spent.count() / static_cast<double>(system.runs - average.runs)};
        }

        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::PushID(&average);
        // With input or drawing switched off, nobody could switch them on again.
        ImGui::BeginDisabled(system.name == "render.input" || system.name == "render.present");
        if (bool on = system.enabled; ImGui::Checkbox("##on", &on)) {
            schedule.set_enabled(system.name, on);
            if (system.is_simulation) target.note_edit();
        }
        ImGui::EndDisabled();
        ImGui::PopID();
        text_cell(system.name);
        if (const SkippedCommands& skipped = system.skipped_commands; skipped.count > 0) {
            show_note(concat({with_commas(skipped.count), " commands skipped, first: ", skipped.first}), warning_color);
        }
        number_cell(with_decimals(average.ms, 3));
        number_cell(with_commas(system.entities));
    }
    ImGui::EndTable();
}

}  // namespace shoal::detail
