// The title and the pause menu.

#include "menus/driver.hpp"

namespace shoal::detail::menus {
namespace {

bool has_slots(const MenuDriver& driver) {
    return driver.options.save_slots > 0 && !driver.folder.empty() && driver.owns_world();
}

void link(Ui& ui, Menus& menus, std::string_view label, std::string_view page) {
    if (ui.button(label)) menus.open(page);
}

void quit(App& app) { app.world().singleton<Quit>().requested = true; }

void show_title(MenuDriver& driver, Ui& ui) {
    Menus& menus = driver.menus;
    ui.label(driver.options.title, {.size = 1.8F * ui.theme.heading_size, .color = ui.theme.accent, .align = 0.5F});
    if (!driver.options.subtitle.empty())
        ui.label(driver.options.subtitle, {.size = 0.85F * ui.theme.text_size, .align = 0.5F});
    ui.space(10);
    if (ui.button("Play")) menus.play();
    if (driver.app.world().has_singleton<OnlineMenu>()) link(ui, menus, "Play online", "online");
    if (has_slots(driver)) link(ui, menus, "Load", "load");
    link(ui, menus, "Options", "options");
    if (ui.button("Quit")) quit(driver.app);
}

void show_pause(MenuDriver& driver, Ui& ui) {
    Menus& menus = driver.menus;
    auto* const online = driver.app.world().try_singleton<OnlineMenu>();
    ui.heading(driver.is_online() ? "The game goes on" : "Paused");
    if (driver.is_online() && !online->notice.empty())
        ui.label(online->notice, {.color = ui.theme.faint_text, .align = 0.5F});
    if (ui.button("Resume")) menus.close();
    if (has_slots(driver)) {
        link(ui, menus, "Save", "save");
        link(ui, menus, "Load", "load");
    }
    link(ui, menus, "Options", "options");
    if (online && !driver.is_online() && !driver.can_restart()) link(ui, menus, "Play online", "online");
    if (driver.is_online() && ui.button("Leave"))
        leave_game(driver, [online](App& /*app*/) { online->request = OnlineMenu::Request::leave; });
    if (driver.can_restart() && ui.button("Back to the title")) {
        leave_game(driver, [&menus](App& /*app*/) {
            menus.restart();
            menus.close();
            menus.open("title");
        });
    }
    if (ui.button("Quit")) leave_game(driver, quit);
}

}  // namespace

void add_game_pages(MenuDriver& driver) {
    const UiAnchor aside{.at = {driver.options.plays_behind_title ? 0.04F : 0.5F, 0.5F}};
    driver.menus.pages["title"] = {[&driver](App& /*app*/, Ui& ui) { show_title(driver, ui); }, 440, aside};
    driver.menus.pages["pause"] = {[&driver](App& /*app*/, Ui& ui) { show_pause(driver, ui); }};
}

}  // namespace shoal::detail::menus
