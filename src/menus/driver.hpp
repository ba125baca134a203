#pragma once

#include <shoal/app/online_menu.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/menus/menus.hpp>

#include "menus/options_file.hpp"

namespace shoal::detail::menus {

/// Runs the Menus once a frame: it opens and shows their pages, pauses the game under them, and keeps the options.
class MenuDriver final : public AppObserver {
public:
    MenuDriver(App& its_app, MenuOptions its_options);
    ~MenuDriver() override;

    bool is_online() const;
    /// Whether the world is this machine's to replace, which it is not online or in a replay.
    bool owns_world() const { return !is_online() && !app.run_hooks().is_read_only(); }
    bool can_restart() const { return owns_world() && !start_.empty(); }
    /// Whether a control is one of the action "menu".
    bool opens_menu(std::string_view control) const;

    void restart();
    void save_options();

    App& app;
    const MenuOptions options;
    const std::string folder;
    OptionsFile file;
    Menus& menus;

private:
    void before_presentation() override;
    void begin();
    void show_top_page(Ui& ui);
    void go_back();
    void follow_pause();
    void play_feedback(const Ui& ui);

    /// The world of the first frame, if the game has a title to go back to.
    Snapshot start_;
    /// Why the options could not be read.
    Status loaded_;
    /// Why they could last not be written, which is told only once.
    std::string last_failure_;
    bool has_begun_ = false;
    std::size_t pages_open_ = 0;
    /// While the menus hold the game: whether something else had paused it already.
    std::optional<bool> was_paused_;
};

// Each adds some of the ready-made pages.
void add_game_pages(MenuDriver& driver);
void add_option_pages(MenuDriver& driver);
void add_slot_pages(MenuDriver& driver);
void add_online_page(MenuDriver& driver);

/// Does something that ends the present game: at the title at once, and else after a question.
inline void leave_game(MenuDriver& driver, const std::function<void(App&)>& leave) {
    if (driver.menus.is_at_title()) return leave(driver.app);
    const auto* const online = driver.app.world().try_singleton<const OnlineMenu>();
    const bool is_host = online && online->state == OnlineMenu::State::host;
    driver.menus.ask(is_host ? "End the game for everyone?" : "Leave this game?", leave);
}

/// Ends a page with its button "Back".
inline void back_button(Ui& ui, Menus& menus) {
    ui.space(4);
    if (ui.button("Back")) menus.back();
}

}  // namespace shoal::detail::menus
