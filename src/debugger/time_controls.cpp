#include "debugger/panels.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {

void step_one_tick(DebugTarget& target) {
    if (!target.app) return;
    target.app->set_paused(true);
    // A tick that was run before the rewind is run again with its recorded input.
    const std::uint64_t tick = target.world->singleton<const Time>().tick;
    const bool has_been = target.rewinder && !target.is_online && tick < target.rewinder->newest();
    has_been ? target.rewinder->go_to(tick + 1) : target.app->tick();
}

void draw_time_controls(DebugTarget& target) {
    if (!target.app) return show_note("This world has no app, so it cannot be paused or rewound.");
    App& app = *target.app;
    if (ImGui::Button(app.paused() ? "Play (F5)###play" : "Pause (F5)###play", {84, 0})) app.set_paused(!app.paused());
    if (!target.rewinder || target.is_online) {
        ImGui::SameLine();
        return show_text("This world is online, so it cannot be rewound, and the others do not wait for it.",
                         dim_color);
    }
    Rewinder& rewinder = *target.rewinder;
    const Time& time = app.world().singleton<const Time>();
    const auto rewind = [&](std::uint64_t tick) {
        app.set_paused(true);
        rewinder.go_to(tick);
    };

    ImGui::PushButtonRepeat(true);
    ImGui::SameLine();
    if (ImGui::Button("Back") && time.tick > 0) rewind(time.tick - 1);
    ImGui::SameLine();
    if (ImGui::Button("Step (F6)")) step_one_tick(target);
    ImGui::PopButtonRepeat();

    const std::uint64_t oldest = rewinder.oldest();
    const std::uint64_t newest = rewinder.newest();
    std::uint64_t tick = time.tick;
    const std::string reach =
        concat({with_decimals(static_cast<double>(newest - oldest) * time.dt, 1), " s in ", as_size(rewinder.bytes())});
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-140);
    if (ImGui::SliderScalar("##tick", ImGuiDataType_U64, &tick, &oldest, &newest, "tick %llu")) rewind(tick);
    ImGui::SameLine();
    show_text(reach, dim_color);
    if (!rewinder.status())
        show_note("Rewinding does not work here: " + rewinder.status().error().message, warning_color);
}

}  // namespace shoal::detail
