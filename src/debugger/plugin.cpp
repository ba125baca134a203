#include <shoal/debugger/plugin.hpp>

#include <algorithm>

#include <shoal/core/detail/glue.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/camera.hpp>

#include "debugger/gui.hpp"
#include "debugger/panels.hpp"
#include "debugger/picking.hpp"
#include "debugger/profile_view.hpp"
#include "debugger/widgets.hpp"

namespace shoal {
namespace detail {
namespace {

constexpr float side_width = 420;
constexpr float bottom_height = 216;

/// `RewindOptions::cost` while the debugger is open.
constexpr double open_rewind_cost = 0.1;
/// The hidden debugger traces only frames whose ticks take at least this long for each span. Tracing a span costs 0.2%
/// of that.
constexpr double tick_seconds_a_span = 100e-6;

class DebuggerObserver final : public AppObserver {
public:
    DebuggerObserver(App& app, const DebuggerPlugin& options)
        : app_(app),
          time_(app.world().singleton<const Time>()),
          state_(app.world().set_singleton(Debugger{options.open})),
          extensions_(DebuggerExtensions::of(app)),
          hidden_rewind_cost_(options.rewind.cost),
          gui_(app.world().singleton<Window>(), options.font),
          profile_(app.world().jobs().timeline()) {
        add_target({"main", &app}, options.rewind);
        for (const DebuggedWorld& other : options.other_worlds) add_target(other, options.rewind);
        profile_.set_tracing(options.open);
    }

private:
    void add_target(const DebuggedWorld& given, const RewindOptions& rewind) {
        SHOAL_REQUIRE(std::visit([](const auto* source) { return source != nullptr; }, given.source),
                      "the debugged world '", given.name, "' is null");
        App* const* const app = std::get_if<App*>(&given.source);
        DebugTarget& target = targets_.emplace_back();
        target.name = given.name;
        target.app = app ? *app : nullptr;
        target.world = app ? &(*app)->world() : std::get<World*>(given.source);
        if (app && !is_online(*target.world)) target.rewinder = &(*app)->observe<Rewinder>(rewind);
    }

    bool is_online(const World& world) const {
        return std::ranges::any_of(extensions_.online_tests, [&](const auto& test) { return test(world); });
    }

    void after_tick(double seconds) override { tick_seconds_ += seconds; }

    void before_presentation() override {
        const Gui::Gestures gestures = gui_.take_gestures();
        state_.open = state_.open != (gestures.toggles % 2 == 1);
        update_profile();
        for (const DebugTarget& each : targets_) {
            if (each.rewinder)
                each.rewinder->set_cost(std::max(hidden_rewind_cost_, state_.open ? open_rewind_cost : 0));
        }
        DebugTarget& target = targets_[chosen_];
        target.is_online = is_online(*target.world);
        // The hidden debugger takes F5 only to end a pause, so that a game may have its own use for the keys.
        if (gestures.pauses % 2 == 1 && target.app && (state_.open || target.app->paused()))
            target.app->set_paused(!target.app->paused());
        if (!state_.open) return gui_.hide();

        const Activity activity(app_.world().jobs().timeline(), "debugger");
        for (int i = 0; i < gestures.steps; ++i) step_one_tick(target);
        gui_.show([&] {
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) target.edit_error.clear();
            draw_bottom_panel(target);
            draw_side_panel(target);
            const ImVec2 screen = ImGui::GetIO().DisplaySize;
            const vec2 view = glm::max(vec2(screen.x - side_width_, screen.y - bottom_height_), 1.0F);
            const DebuggerViewport viewport{view,
                                            app_.world().singleton<const Camera>().world_to_clip(view.x / view.y)};
            if (chosen_ == 0) draw_selection(targets_.front(), viewport, gestures.click);
            for (const auto& overlay : extensions_.overlays) overlay(app_.world(), viewport);
            if (!target.edit_error.empty()) draw_edit_error(target.edit_error, view);
            return view;
        });
    }

    void update_profile() {
        const bool stands_still = (app_.paused() && tick_seconds_ == 0) || (state_.open && profile_view_.has_pick());
        profile_.end_frame(Timeline::now(), time_.tick, !stands_still);
        if (state_.open || tick_seconds_ > 0) {
            profile_.set_tracing(state_.open ||
                                 tick_seconds_ >= tick_seconds_a_span * static_cast<double>(profile_.spans_a_frame()));
        }
        tick_seconds_ = 0;
    }

    /// Takes a click on an entity, and rings the selected one.
    void draw_selection(DebugTarget& target, const DebuggerViewport& viewport, std::optional<vec2> click) {
        if (click && click->x < viewport.size.x && click->y < viewport.size.y && !ImGui::GetIO().WantCaptureMouse) {
            const Entity picked = pick_entity(*target.world, viewport, *click);
            show_entities_ = static_cast<bool>(picked);
            if (picked) target.selected = picked;
        }
        const auto* const matrix = target.world->try_get<const LocalToWorld>(target.selected);
        if (const std::optional<vec3> shown = matrix ? viewport.project(matrix->value[3]) : std::nullopt) {
            ImGui::GetBackgroundDrawList()->AddCircle({shown->x, shown->y}, 16,
                                                      ImGui::GetColorU32(to_imgui(warning_color)), 0, 2);
        }
    }

    /// The error goes in the corner of the view, where it moves no field from under the mouse.
    static void draw_edit_error(std::string_view edit_error, vec2 view) {
        ImGui::SetNextWindowPos({view.x - 8, view.y - 8}, ImGuiCond_Always, {1, 1});
        ImGui::SetNextWindowSize({std::min(view.x, side_width), 0});
        ImGui::Begin("edit_error", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
        show_note(edit_error, warning_color);
        ImGui::End();
    }

    /// A panel keeps to its corner, and the user may resize it.
    static void begin_panel(const char* id, ImVec2 corner, ImVec2 least, ImVec2 most, ImVec2 first_size) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos({corner.x * screen.x, corner.y * screen.y}, ImGuiCond_Always, corner);
        ImGui::SetNextWindowSize(first_size, ImGuiCond_FirstUseEver);
        ImGui::SetNextWindowSizeConstraints(least, most);
        ImGui::Begin(id, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse);
    }

    void draw_bottom_panel(DebugTarget& target) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        const float width = std::max(screen.x - side_width_, 200.0F);
        begin_panel("foot", {0, 1}, {width, 36}, {width, screen.y}, {width, std::min(bottom_height, screen.y / 2)});
        bottom_height_ = ImGui::GetWindowHeight();
        draw_time_controls(target);
        profile_view_.draw(profile_);
        ImGui::End();
    }

    void draw_side_panel(DebugTarget& target) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        begin_panel("side", {1, 0}, {200, screen.y}, {screen.x, screen.y},
                    {std::min(side_width, screen.x / 2), screen.y});
        side_width_ = ImGui::GetWindowWidth();
        if (ImGui::BeginTabBar("tabs")) {
            const Entity selected = target.selected;
            constexpr const char* worlds_tab = "Worlds";
            // An added tab that bears the name of a built-in one is drawn within that.
            std::set<std::string_view> drawn{worlds_tab};
            const auto draw_once = [&](const char* name, FunctionRef<void()> built_in, bool bring_forward = false) {
                if (drawn.insert(name).second) draw_tab(target, name, built_in, bring_forward);
            };
            draw_once(
                "Entities", [&] { entities_view_.draw(target, inspector_); }, std::exchange(show_entities_, false));
            draw_once("Systems", [&] { systems_view_.draw(target); });
            draw_once("Memory", [&] { draw_memory(target); });
            draw_once("Settings", [&] { draw_settings(target); });
            draw_once("Singletons", [&] { inspector_.draw_singletons(target); });
            for (const DebuggerTab& tab : extensions_.tabs) {
                if (applies(tab, target)) draw_once(tab.name.c_str(), [] {});
            }
            draw_tab(target, worlds_tab, [&] { draw_worlds(); });
            show_entities_ = target.selected != selected;
            ImGui::EndTabBar();
        }
        ImGui::End();
    }

    static bool applies(const DebuggerTab& tab, const DebugTarget& target) {
        return tab.draw && (!tab.applies_to || tab.applies_to(*target.world));
    }

    /// If the tab is in front, this draws its built-in part, and then each added tab of the same name.
    void draw_tab(DebugTarget& target, const std::string& name, FunctionRef<void()> built_in,
                  bool bring_forward = false) {
        note_characters(name);
        if (!ImGui::BeginTabItem(name.c_str(), nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0)) return;
        ImGui::BeginChild("page");
        built_in();
        for (const DebuggerTab& tab : extensions_.tabs) {
            if (tab.name != name || !applies(tab, target)) continue;
            ImGui::PushID(&tab);
            tab.draw(target);
            ImGui::PopID();
        }
        ImGui::EndChild();
        ImGui::EndTabItem();
    }

    void draw_worlds() {
        if (!begin_table("worlds", {"world", "entities", "tick"})) return;
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            const DebugTarget& each = targets_[i];
            const Time* const time = each.world->try_singleton<const Time>();
            ImGui::TableNextColumn();
            ImGui::PushID(&each);
            if (ImGui::RadioButton("##chosen", i == chosen_)) chosen_ = i;
            ImGui::PopID();
            ImGui::SameLine();
            show_text(each.name);
            number_cell(with_commas(each.world->entity_count()));
            number_cell(time ? with_commas(time->tick) : "");
        }
        ImGui::EndTable();
    }

    App& app_;
    const Time& time_;
    Debugger& state_;
    const DebuggerExtensions& extensions_;
    double hidden_rewind_cost_;
    /// The worlds on offer. The first is the app's own.
    std::vector<DebugTarget> targets_;
    std::size_t chosen_ = 0;

    Gui gui_;
    Profile profile_;
    /// The real time that the ticks since the last frame have taken.
    double tick_seconds_ = 0;

    ProfileView profile_view_;
    EntitiesView entities_view_;
    SystemsView systems_view_;
    Inspector inspector_;
    float side_width_ = side_width;
    float bottom_height_ = bottom_height;
    bool show_entities_ = false;
};

}  // namespace
}  // namespace detail

void DebuggerPlugin::build(App& app) const {
    SHOAL_REQUIRE(app.world().has_singleton<Window>(), "the DebuggerPlugin needs a window: add the RenderPlugin first");
    detail::Glue::attach_all(DebuggerExtensions::of(app));
    app.observe<detail::DebuggerObserver>(*this);
}

}  // namespace shoal
