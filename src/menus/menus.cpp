#include <shoal/menus/menus.hpp>

#include <shoal/audio/plugin.hpp>
#include <shoal/core/suggest.hpp>

#include "menus/driver.hpp"

namespace shoal {
namespace {

void check_options(const App& app, const MenuOptions& options) {
    const auto is_plain = [](unsigned char each) {
        return std::isalnum(each) != 0 || each == ' ' || each == '-' || each == '_' || each >= 0x80;
    };
    SHOAL_REQUIRE(!options.game.empty() && std::ranges::all_of(options.game, is_plain), "MenuOptions::game is '",
                  options.game, "'; it names a folder, with letters, digits, spaces, '-' and '_'");
    SHOAL_REQUIRE(options.save_slots >= 0 && options.save_slots <= 100, "there may be from 0 to 100 save slots, not ",
                  options.save_slots);
    for (const MenuControl& each : options.controls) {
        SHOAL_REQUIRE(app.world().singleton<Input>().has(each.action), "the menus list the action '", each.action,
                      "', which must be bound before the MenuPlugin is added");
    }
    for (const MenuItem& each : options.settings) {
        SHOAL_REQUIRE(!(*app.settings().find(each.name))->is_state_of(app.world()), "the setting '", each.name,
                      "' is part of the simulation's state, so it cannot be kept with one user's options");
    }
}

}  // namespace

void Menus::open(std::string_view page) {
    if (!pages.contains(page)) {
        std::vector<std::string_view> known;
        for (const auto& [name, each] : pages) known.push_back(name);
        detail::fail({unknown_name("page", page, known).message});
    }
    if (this->page() != page) stack_.push_back({std::string(page)});
}

void Menus::back() {
    if (is_open()) stack_.pop_back();
}

void Menus::close() { stack_.clear(); }

void Menus::tell(std::string text) {
    const auto body = [this, text = std::move(text)](App& /*app*/, Ui& ui) {
        ui.label(text);
        if (ui.button("OK")) back();
    };
    stack_.push_back({"message", MenuPage{body, 720}});
}

void Menus::ask(std::string question, std::function<void(App& app)> on_yes) {
    const auto body = [this, question = std::move(question), on_yes = std::move(on_yes)](App& app, Ui& ui) {
        ui.label(question, {.align = 0.5F});
        ui.row({}, [&] {
            if (ui.button("No")) back();
            if (!ui.button("Yes")) return;
            back();
            on_yes(app);
        });
    };
    stack_.push_back({"question", MenuPage{body, 560}});
}

const std::string& Menus::folder() const { return driver_->folder; }

void Menus::save_options() { driver_->save_options(); }

void Menus::restart() { driver_->restart(); }

void Menus::play() {
    close();
    if (driver_->options.on_play) return driver_->options.on_play(driver_->app);
    if (driver_->options.plays_behind_title && driver_->can_restart()) restart();
}

void MenuPlugin::build(App& app) {
    app.add_plugin(UiPlugin{}).add_plugin(AudioPlugin{});
    check_options(app, options);
    app.observe<detail::menus::MenuDriver>(std::move(options));
}

}  // namespace shoal
