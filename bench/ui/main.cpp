// bench_ui: what 1,000 widgets cost the processor in a frame, against a tick of Horde at its defaults in the same run.

#include <shoal/ui.hpp>

#include "horde_tick.hpp"

namespace {

using namespace shoal;

constexpr int widgets = 1000;

/// A frame with the widgets, less one without: declaring, laying out and painting on the Canvas. With `is_drawn` it
/// also has the making of vertices, and all that the driver does, in a tiny window.
double time_frames(const std::function<void(Ui&)>& declare, bool is_drawn = false) {
    App app({.threads = 1});
    app.add_plugin(RenderPlugin{*Window::open({.width = 128, .height = 72, .offscreen = true})}).add_plugin(UiPlugin{});
    app.world().set_singleton(Quality{.shadow_size = 0, .tier = QualityTier::low});
    app.schedule().set_enabled("render.present", is_drawn);
    app.add_system("widgets", [&](Ui& ui) { declare(ui); }).in(groups::presentation);
    auto& canvas = app.world().singleton<Canvas>();
    const auto frame = [&] { return bench::median_ms(900, [&] { canvas.clear(); }, [&] { app.present(); }); };
    const double with = frame();
    app.schedule().set_enabled("widgets", false);
    return with - frame();
}

/// Labels, buttons, toggles, sliders and bars in turn, each with a text of its own.
void declare_widget(Ui& ui, int index) {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all(widgets);
        for (int i = 0; i < widgets; ++i) all[i] = "Item " + std::to_string(i);
        return all;
    }();
    bool is_on = index % 2 == 0;
    float share = static_cast<float>(index) / widgets;
    switch (index % 5) {
        case 0: return ui.label(names[index]);
        case 1: return void(ui.button(names[index]));
        case 2: return void(ui.toggle(names[index], is_on));
        case 3: return void(ui.slider(names[index], share, 0, 1));
        default: return ui.bar(share);
    }
}

void declare_list(Ui& ui) {
    ui.screen("list", [&] {
        for (int i = 0; i < widgets; ++i) declare_widget(ui, i);
    });
}

void declare_grid(Ui& ui) {
    ui.theme = {.text_size = 8, .padding = 2, .gap = 1, .control_width = 12};
    const auto rows = [&] {
        for (int first = 0; first < widgets; first += 25) {
            ui.row({}, [&] {
                for (int i = first; i < first + 25; ++i) declare_widget(ui, i);
            });
        }
    };
    ui.screen("grid", rows, {}, 0);
}

}  // namespace

int main() {
    const bench::AgainstHorde report;
    report.print("1,000 widgets in a list that scrolls, a frame", time_frames(declare_list));
    report.print("1,000 widgets all in view, a frame", time_frames(declare_grid));
    report.print("The list, drawn too", time_frames(declare_list, true));
    report.print("All in view, drawn too", time_frames(declare_grid, true));
}
