// A debugger tab of your own. Press F1, and choose "Bees".

#include <shoal/debugger.hpp>

#include <imgui.h>

using namespace shoal;

struct Bee {
    int pollen = 0;
};
SHOAL_REFLECT(Bee, pollen);

void draw_bees(InspectedWorld& inspected) {
    const auto bees = inspected.world->query<Bee>();
    debug_ui::show_text(debug_ui::with_commas(bees.count()) + " bees");
    if (ImGui::Button("Unload all")) {
        bees.each([](Bee& bee) { bee.pollen = 0; });
        inspected.note_edit();
    }
}

int main() {
    App app;
    app.add_plugin(RenderPlugin{*Window::open({.title = "Hive"})});
    app.add_plugin(DebuggerPlugin{.open = true});
    DebuggerExtensions::of(app).tabs.push_back({.name = "Bees", .draw = draw_bees});

    app.world().spawn_many<Bee>(1200, [](std::size_t /*index*/, Bee& /*bee*/) {});
    app.add_system("gather", [](Query<Bee> bees) { bees.each([](Bee& bee) { ++bee.pollen; }); });

    const Window& window = app.world().singleton<Window>();
    window.on_screen() ? app.run() : app.frame(1);
    return window.on_screen() || window.capture().save_png("hive.png") ? 0 : 1;
}
