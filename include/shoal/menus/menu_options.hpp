#pragma once

#include <shoal/menus/bindings.hpp>

#include <functional>

namespace shoal {

/// A row of the options that stands for a bus or a setting.
struct MenuItem {
    std::string label;
    std::string name;
};

/// A language that the player may choose, with the table for `Ui::translations`.
struct MenuLanguage {
    std::string name;
    std::map<std::string, std::string, std::less<>> translations = {};
};

/// What the ready-made menus know of a game.
struct MenuOptions {
    /// The name of the user's folder for this game: letters, digits, spaces, '-' and '_'.
    std::string game;

    /// With a title, a game on a screen starts at the page "title", unless it is loaded, replayed or online.
    std::string title = {};
    std::string subtitle = {};
    /// Whether the game runs behind the title, as an attract mode.
    bool plays_behind_title = false;
    /// What "Play" does once the title has closed. By default a game that has run behind the title restarts.
    std::function<void(App& app)> on_play = {};

    /// The controls of the action "menu", which opens and closes the pause menu. They no longer quit.
    std::vector<std::string> opened_by = {"escape", "pad start"};
    /// The rows of the page "controls". Bind their defaults before the plugin is added.
    std::vector<MenuControl> controls = {};
    std::vector<MenuItem> volumes = {{"Volume", "master"}, {"Music", "music"}, {"Effects", "effects"}};
    /// Settings that are kept with the options. One with no label is kept but not shown, such as a best score. None
    /// may be part of the simulation's state.
    std::vector<MenuItem> settings = {};
    /// The first is the default.
    std::vector<MenuLanguage> languages = {};
    /// From 0 to 100.
    int save_slots = 3;

    /// A folder for the options and the saves, in place of the user's own. Without it, a window that is not on a screen
    /// reads and writes no file.
    std::string folder = {};
};

}  // namespace shoal
