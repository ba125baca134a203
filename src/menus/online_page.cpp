#include "menus/driver.hpp"

namespace shoal::detail::menus {
namespace {

void show_online(MenuDriver& driver, OnlineMenu& online, Ui& ui) {
    using Request = OnlineMenu::Request;
    if (online.state == OnlineMenu::State::joining) {
        ui.label("Looking for the server", {.align = 0.5F});
        if (ui.button("Cancel") || ui.wants_back()) online.request = Request::leave;
        return;
    }
    const auto request = [&](Request what) {
        leave_game(driver, [&online, what](App& /*app*/) { online.request = what; });
    };
    Preferences& kept = driver.file.preferences;
    const UiText small{.size = 0.8F * ui.theme.text_size, .color = ui.theme.faint_text};
    if (ui.text_field("Your name", online.name, {.max_bytes = 32})) kept.name = online.name;
    ui.text_field("Password", online.secret, {.is_secret = true});
    if (online.can_host) {
        ui.label("To host: without a password, only this machine can join.", small);
        ui.toggle("Open to the network", online.is_open_to_network);
        if (ui.button("Host")) request(Request::host);
    }
    ui.label("To join: the host's address, such as 192.168.1.5:7777.", small);
    if (ui.text_field("Address", online.address)) kept.address = online.address;
    if (ui.button("Join")) request(Request::join);
    if (!online.notice.empty()) ui.label(online.notice, {.color = ui.theme.accent});
    back_button(ui, driver.menus);
}

}  // namespace

void add_online_page(MenuDriver& driver) {
    const auto body = [&driver](App& app, Ui& ui) {
        ui.heading("Play online");
        if (auto* const online = app.world().try_singleton<OnlineMenu>()) return show_online(driver, *online, ui);
        ui.label("This run cannot go online.");
        back_button(ui, driver.menus);
    };
    driver.menus.pages["online"] = {body, 640};
}

}  // namespace shoal::detail::menus
