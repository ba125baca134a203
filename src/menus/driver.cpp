#include "menus/driver.hpp"

#include <shoal/audio.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/render/window.hpp>

#include <SDL.h>

#include <cmath>

namespace shoal::detail::menus {
namespace {

/// The menus lie over any screen of the game's own.
constexpr int menu_order = 1000;

std::string folder_for(const App& app, const MenuOptions& options) {
    if (!options.folder.empty()) {
        std::error_code ignored;  // The first file that is written there tells of it.
        std::filesystem::create_directories(native_path(options.folder), ignored);
        return options.folder.ends_with('/') ? options.folder : options.folder + '/';
    }
    if (!app.world().singleton<Window>().on_screen()) return {};
    const std::unique_ptr<char, void (*)(void*)> path(SDL_GetPrefPath("shoal", options.game.c_str()), SDL_free);
    if (!path) warn(concat({"options and saves cannot be kept: ", SDL_GetError()}));
    return path ? path.get() : "";
}

void add_blips(Speaker& speaker) {
    for (const auto& [name, hertz] : {std::pair("menu.move", 660.0F), std::pair("menu.press", 990.0F)}) {
        SineOscillator tone;
        const auto wave = [&, pitch = hertz](float t) { return 0.12F * tone.next(pitch, 0.3F) * std::exp(-45 * t); };
        if (!speaker.seconds_of(name)) speaker.add(name, synthesize(0.12F, wave)).require();
    }
}

}  // namespace

MenuDriver::MenuDriver(App& its_app, MenuOptions its_options)
    : app(its_app),
      options(std::move(its_options)),
      folder(folder_for(app, options)),
      file(app, options, folder.empty() ? "" : folder + "options.json"),
      menus(app.world().set_singleton(Menus())),
      loaded_(file.load()) {
    menus.driver_ = this;
    auto& input = app.world().singleton<Input>();
    input.bind("menu", options.opened_by).require();
    std::vector<std::string> quits = input.controls_of("quit");
    std::erase_if(quits, [&](const std::string& each) { return opens_menu(each); });
    input.bind("quit", quits).require();
    add_blips(app.world().singleton<Speaker>());
    for (const auto add : {add_game_pages, add_option_pages, add_slot_pages, add_online_page}) add(*this);
    app.run_hooks().on_close([this] {
        save_options();
        return Status();
    });
}

MenuDriver::~MenuDriver() { save_options(); }

bool MenuDriver::is_online() const {
    const auto* const online = app.world().try_singleton<const OnlineMenu>();
    return online && online->is_online();
}

bool MenuDriver::opens_menu(std::string_view control) const {
    return std::ranges::count(app.world().singleton<const Input>().controls_of("menu"), control) > 0;
}

void MenuDriver::restart() {
    SHOAL_REQUIRE(can_restart(), "only a game with a title can restart, and not online, in a replay or after --load");
    start_.restore(app.world());
    app.note_edit();
}

void MenuDriver::save_options() {
    // A replay sets what its own player had chosen.
    if (!has_begun_ || (app.run_hooks().is_read_only() && !is_online())) return;
    const Status saved = file.save();
    if (saved || std::exchange(last_failure_, saved.error().message) == saved.error().message) return;
    warn(saved.error().message);
    menus.tell(saved.error().message);
}

/// Only at the first frame is it known whether the game is loaded, replayed or online.
void MenuDriver::begin() {
    World& world = app.world();
    file.forget_changes();
    auto* const online = world.try_singleton<OnlineMenu>();
    if (online && online->name.empty()) online->name = file.preferences.name;
    if (online && online->address.empty()) online->address = file.preferences.address;

    // A run that has started from a save has no new game to go back to.
    if (!options.title.empty() && owns_world() && world.restore_count() == 0) {
        if (const Status kept = start_.capture(world); !kept)
            warn("the menus cannot go back to the title: " + kept.error().message);
        if (!menus.is_open() && world.singleton<Window>().on_screen()) menus.open("title");
    }
    if (online && !online->is_online() && !online->notice.empty()) menus.open("online");
    if (loaded_) return;
    warn(loaded_.error().message);
    menus.tell(loaded_.error().message);
}

void MenuDriver::before_presentation() {
    if (!std::exchange(has_begun_, true)) begin();
    World& world = app.world();
    Ui& ui = world.singleton<Ui>();
    if (menus.is_open()) {
        show_top_page(ui);
    } else if (const auto press = ui.unused_press();
               world.singleton<Input>().frame("menu").pressed() || (press && opens_menu(press->control))) {
        menus.open("pause");
    }
    if (menus.stack_.size() < std::exchange(pages_open_, menus.stack_.size())) save_options();
    follow_pause();
    play_feedback(ui);
}

void MenuDriver::show_top_page(Ui& ui) {
    // A copy, since the body may close or replace its own page.
    const auto [name, own] = menus.stack_.back();
    MenuPage page = own ? *own : menus.pages.at(name);
    page.anchor.order += menu_order;
    ui.screen("menus." + name, [&] { page.body(app, ui); }, page.anchor, page.width);
    if (ui.wants_back()) return go_back();
    if (const auto press = ui.unused_press(); press && opens_menu(press->control) && !menus.is_at_title())
        menus.close();
}

/// Nothing lies behind the title. There Escape quits, in a game that has left it that meaning.
void MenuDriver::go_back() {
    if (menus.page() != "title") return menus.back();
    const auto& input = app.world().singleton<const Input>();
    if (input.last_device() == DeviceKind::keyboard_and_mouse &&
        std::ranges::count(input.controls_of("quit"), "escape") > 0)
        app.world().singleton<Quit>().requested = true;
}

void MenuDriver::follow_pause() {
    const bool holds = menus.is_open() && !is_online() && !(menus.is_at_title() && options.plays_behind_title);
    if (holds == was_paused_.has_value()) return;
    const bool before = app.paused();
    app.set_paused(was_paused_.value_or(true));
    was_paused_ = holds ? std::optional(before) : std::nullopt;
    app.world().singleton<Speaker>().set_bus_paused("effects", holds);
}

void MenuDriver::play_feedback(const Ui& ui) {
    if (ui.feedback() == Ui::Feedback::none) return;
    auto& speaker = app.world().singleton<Speaker>();
    speaker.play(ui.feedback() == Ui::Feedback::moved ? "menu.move" : "menu.press",
                 {.volume = speaker.bus_volume("effects"), .bus = "menus", .priority = 1});
}

}  // namespace shoal::detail::menus
