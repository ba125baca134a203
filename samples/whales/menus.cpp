#include <shoal/menus.hpp>
#include <shoal/net.hpp>

#include "whales/palette.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Ties the game to the menus. Online nobody waits for them, so there they only free the mouse and let go of the helm.
void follow_menus(Menus& menus, const Ui& ui, const Round& round, const Client* client, OnlineMenu* online,
                  LocalPlayer& local, Input& input) {
    const bool is_playing = round.stage == Stage::playing;
    local.is_in_menu = menus.is_open();
    local.wants_start = local.wants_start && !is_playing;
    input.captures_mouse = local.is_human && is_playing && (!client || client->state() == Client::State::playing);
    const std::optional<UiPress> press = ui.unused_press();
    if (!online || menus.page() != "title" || !press || press->control != "h") return;
    online->request = OnlineMenu::Request::host;
    menus.open("online");  // It shows why, if that fails.
}

}  // namespace

void add_menus(App& app) {
    const auto play = [](App& same) { same.world().singleton<LocalPlayer>().wants_start = true; };
    app.add_plugin(MenuPlugin{{.game = "whales",
                               .title = "WHALES",
                               .subtitle = std::string(motto),
                               .plays_behind_title = true,
                               .on_play = play,
                               .opened_by = {"p", "pause", "pad start"},
                               .controls = {{"Turn left", "whales.turn", -1},
                                            {"Turn right", "whales.turn"},
                                            {"Climb", "whales.climb"},
                                            {"Dive", "whales.climb", -1},
                                            {"Blow bubbles", "whales.blow"},
                                            {"Lunge", "whales.lunge"},
                                            {"Faster", "whales.pace"},
                                            {"Slower", "whales.pace", -1}},
                               .volumes = {{"Volume", "master"}}}});
    UiTheme& theme = app.world().singleton<Ui>().theme;
    theme.accent = aqua;
    theme.panel = {0.02F, 0.1F, 0.16F, 0.9F};
    theme.widget = {0.06F, 0.2F, 0.28F, 1};
    theme.focused_widget = {0.1F, 0.32F, 0.42F, 1};
    theme.backdrop.a = 0.15F;
    app.add_system("whales.menus", follow_menus).in(groups::presentation).first();
}

}  // namespace whales
