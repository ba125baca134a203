#pragma once

#include <shoal/menus/menu_options.hpp>
#include <shoal/ui/ui.hpp>

namespace shoal {

namespace detail::menus {
class MenuDriver;
}

/// One screen of the menus.
struct MenuPage {
    /// Declares the widgets. It runs between ticks and outside any system, so it has the app to itself.
    std::function<void(App& app, Ui& ui)> body;
    float width = 480;
    UiAnchor anchor = {};
};

/// Singleton: a stack of pages, of which the topmost is shown. While any is open, a game that is not online is paused.
class Menus {
public:
    static constexpr bool shoal_transient = true;

    /// By name. "title", "pause", "options", "controls", "save", "load" and "online" are ready made. Replace any, and
    /// add your own.
    std::map<std::string, MenuPage, std::less<>> pages;

    /// Opens a page over those that are open. A name that no page has fails a check.
    void open(std::string_view page);
    /// Closes the topmost page, or all of them.
    void back();
    void close();
    /// Opens a message, or a question to which the player may say yes. The text is translated if there is an entry.
    void tell(std::string text);
    void ask(std::string question, std::function<void(App& app)> on_yes);

    bool is_open() const { return !stack_.empty(); }
    /// The name of the topmost page, or an empty text.
    std::string_view page() const { return stack_.empty() ? std::string_view() : stack_.back().name; }
    /// Whether the title is open, even if under other pages.
    bool is_at_title() const { return is_open() && stack_.front().name == "title"; }

    /// The folder with the options and the saves, which a game may use for files of its own. Empty if there is none.
    const std::string& folder() const;
    /// Writes the options now if they have changed. That also happens when a page closes, and when the app ends.
    void save_options();

    /// For a page of a game that has a title: restores the world of the first frame.
    void restart();
    /// For a page: does what the title's "Play" does.
    void play();

private:
    friend class detail::menus::MenuDriver;

    struct OpenPage {
        std::string name;
        /// A message has a page of its own, which is not among `pages`.
        std::optional<MenuPage> own = {};
    };

    Menus() = default;

    detail::menus::MenuDriver* driver_ = nullptr;
    std::vector<OpenPage> stack_;
};

/// Adds the singleton Menus, with the UiPlugin and the AudioPlugin, and applies the user's options. Add it in the
/// game's view, after the game has bound its actions and added its settings.
struct MenuPlugin {
    MenuOptions options;

    void build(App& app);
};

}  // namespace shoal
