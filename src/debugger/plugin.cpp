#include <shoal/debugger/plugin.hpp>

#include <shoal/hexworld/world.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/camera.hpp>

#include "debugger/blocks_view.hpp"
#include "debugger/entity_list.hpp"
#include "debugger/gui.hpp"
#include "debugger/net_view.hpp"
#include "debugger/panels.hpp"
#include "debugger/physics_view.hpp"
#include "debugger/profile_view.hpp"
#include "debugger/widgets.hpp"

namespace shoal {
namespace detail {
namespace {

constexpr float side_width = 420;
constexpr float foot_height = 216;

/// `RewindOptions::cost` while the debugger is open.
constexpr double open_rewind_cost = 0.1;
/// While it is hidden, it traces the frames whose ticks take at least this long for each span. A span costs 0.2% of
/// that.
constexpr double tick_seconds_a_span = 100e-6;

class DebuggerObserver final : public AppObserver {
public:
    DebuggerObserver(App& app, const DebuggerPlugin& options)
        : app_(app),
          time_(app.world().singleton<const Time>()),
          state_(app.world().set_singleton(Debugger{options.open})),
          hidden_rewind_cost_(options.rewind.cost),
          gui_(app.world().singleton<Window>(), options.font),
          profile_(app.world().jobs().timeline()) {
        add_subject({"main", &app}, options.rewind);
        for (const DebuggedWorld& other : options.other_worlds) add_subject(other, options.rewind);
        profile_.set_tracing(options.open);
    }

private:
    void add_subject(const DebuggedWorld& given, const RewindOptions& rewind) {
        SHOAL_REQUIRE(std::visit([](const auto* source) { return source != nullptr; }, given.source),
                      "the debugged world '", given.name, "' is null");
        App* const* const app = std::get_if<App*>(&given.source);
        Subject& subject = subjects_.emplace_back(app ? Subject{given.name, &(*app)->world(), *app}
                                                      : Subject{given.name, std::get<World*>(given.source)});
        if (app && !subject.is_online()) subject.rewinder = &(*app)->observe<Rewinder>(rewind);
    }

    void after_tick(double seconds) override { tick_seconds_ += seconds; }

    void before_presentation() override {
        const Gui::Gestures gestures = gui_.take_gestures();
        state_.open = state_.open != (gestures.toggles % 2 == 1);
        keep_profile();
        for (const Subject& each : subjects_) {
            if (each.rewinder)
                each.rewinder->set_cost(std::max(hidden_rewind_cost_, state_.open ? open_rewind_cost : 0));
        }
        Subject& subject = subjects_[chosen_];
        // Hidden, it takes no key but that which ends a pause, so a game may have its own use for them.
        if (gestures.pauses % 2 == 1 && subject.app && (state_.open || subject.app->paused()))
            subject.app->set_paused(!subject.app->paused());
        if (!state_.open) return gui_.hide();

        const Activity activity(app_.world().jobs().timeline(), "debugger");
        for (int i = 0; i < gestures.steps; ++i) step(subject);
        gui_.show([&] {
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) subject.complaint.clear();
            draw_foot(subject);
            draw_side(subject);
            const ImVec2 screen = ImGui::GetIO().DisplaySize;
            const vec2 view = glm::max(vec2(screen.x - side_width_, screen.y - foot_height_), 1.0F);
            if (chosen_ == 0) draw_over_view(subjects_.front(), view, gestures.click);
            physics_view_.draw(app_.world(), view);
            if (!subject.complaint.empty()) draw_complaint(subject.complaint, view);
            return view;
        });
    }

    void keep_profile() {
        const bool stands_still = (app_.paused() && tick_seconds_ == 0) || (state_.open && profile_view_.has_pick());
        profile_.end_frame(Timeline::now(), time_.tick, !stands_still);
        if (state_.open || tick_seconds_ > 0) {
            profile_.set_tracing(state_.open ||
                                 tick_seconds_ >= tick_seconds_a_span * static_cast<double>(profile_.spans_a_frame()));
        }
        tick_seconds_ = 0;
    }

    /// Takes a click on an entity, and rings the selected one.
    void draw_over_view(Subject& subject, vec2 size, std::optional<vec2> click) {
        const mat4 world_to_clip = subject.world->singleton<const Camera>().world_to_clip(size.x / size.y);
        if (click && click->x < size.x && click->y < size.y && !ImGui::GetIO().WantCaptureMouse) {
            const Entity picked = pick_entity(*subject.world, world_to_clip, size, *click);
            show_entities_ = static_cast<bool>(picked);
            if (picked) subject.selected = picked;
        }
        const auto* const matrix = subject.world->try_get<const LocalToWorld>(subject.selected);
        if (const std::optional<vec3> shown = matrix ? project(world_to_clip, size, matrix->value[3]) : std::nullopt) {
            ImGui::GetBackgroundDrawList()->AddCircle({shown->x, shown->y}, 16, ImGui::GetColorU32(warning_color), 0,
                                                      2);
        }
    }

    /// In the corner of the view, where it moves no field from under the mouse.
    static void draw_complaint(std::string_view complaint, vec2 view) {
        ImGui::SetNextWindowPos({view.x - 8, view.y - 8}, ImGuiCond_Always, {1, 1});
        ImGui::SetNextWindowSize({std::min(view.x, side_width), 0});
        ImGui::Begin("complaint", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
        show_note(complaint, warning_color);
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

    void draw_foot(Subject& subject) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        const float width = std::max(screen.x - side_width_, 200.0F);
        begin_panel("foot", {0, 1}, {width, 36}, {width, screen.y}, {width, std::min(foot_height, screen.y / 2)});
        foot_height_ = ImGui::GetWindowHeight();
        draw_transport(subject);
        profile_view_.draw(profile_);
        ImGui::End();
    }

    void draw_side(Subject& subject) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        begin_panel("side", {1, 0}, {200, screen.y}, {screen.x, screen.y},
                    {std::min(side_width, screen.x / 2), screen.y});
        side_width_ = ImGui::GetWindowWidth();
        if (ImGui::BeginTabBar("tabs")) {
            const auto tab = [](const char* name, FunctionRef<void()> draw, bool bring_forward = false) {
                if (!ImGui::BeginTabItem(name, nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0)) return;
                ImGui::BeginChild("page");
                draw();
                ImGui::EndChild();
                ImGui::EndTabItem();
            };
            const Entity selected = subject.selected;
            tab("Entities", [&] { entities_view_.draw(subject, inspector_); }, std::exchange(show_entities_, false));
            tab("Systems", [&] { systems_view_.draw(subject); });
            tab("Memory", [&] { draw_memory(subject); });
            tab("Settings", [&] { draw_settings(subject); });
            tab("Singletons", [&] { inspector_.draw_singletons(subject); });
            if (subject.is_online()) tab("Net", [&] { net_view_.draw(*subject.world); });
            if (subject.world->has_singleton<HexWorld>()) tab("Blocks", [&] { draw_blocks(*subject.world); });
            tab("Worlds", [&] { draw_worlds(); });
            show_entities_ = subject.selected != selected;
            ImGui::EndTabBar();
        }
        ImGui::End();
    }

    void draw_worlds() {
        if (!begin_table("worlds", {"world", "entities", "tick"})) return;
        for (std::size_t i = 0; i < subjects_.size(); ++i) {
            const Subject& each = subjects_[i];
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
    double hidden_rewind_cost_;
    /// The first is the app's own.
    std::vector<Subject> subjects_;
    std::size_t chosen_ = 0;

    Gui gui_;
    Profile profile_;
    /// Of the ticks since the last frame.
    double tick_seconds_ = 0;

    ProfileView profile_view_;
    EntitiesView entities_view_;
    SystemsView systems_view_;
    NetView net_view_;
    PhysicsView physics_view_;
    Inspector inspector_;
    float side_width_ = side_width;
    float foot_height_ = foot_height;
    bool show_entities_ = false;
};

}  // namespace
}  // namespace detail

void DebuggerPlugin::build(App& app) const {
    SHOAL_REQUIRE(app.world().has_singleton<Window>(), "the DebuggerPlugin needs a window: add the RenderPlugin first");
    app.observe<detail::DebuggerObserver>(*this);
}

}  // namespace shoal
