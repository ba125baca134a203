#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ui/style.hpp>

#include <map>
#include <memory>
#include <span>

namespace shoal {

namespace detail::ui {
class Context;
}

/// A key, button or stick that has been pressed, by its name in <shoal/app/controls.hpp>.
struct UiPress {
    std::string_view control;
    /// -1 for a stick that is pushed left or down.
    float sign = 1;
};

/// A rectangle in the Canvas's units.
struct UiRect {
    vec2 low{0};
    vec2 high{0};

    vec2 center() const { return (low + high) / 2.0F; }
    bool contains(vec2 point) const {
        return point.x >= low.x && point.y >= low.y && point.x < high.x && point.y < high.y;
    }
};

/// Singleton: an immediate-mode user interface. In each frame, presentation systems say what there is, and each widget
/// returns what the player has done to it. All is laid out and drawn over the Canvas at the end of the frame.
class Ui {
public:
    static constexpr bool shoal_transient = true;
    /// Declares the children of a container.
    using Body = FunctionRef<void()>;

    Ui();
    Ui(Ui&& other) noexcept;
    Ui& operator=(Ui&& other) noexcept;
    ~Ui();

    UiTheme theme;
    /// What to show in place of a text. Widgets are still found by the text that the code has.
    std::map<std::string, std::string, std::less<>> translations;
    std::string_view translate(std::string_view text) const;

    // Each of these three is a column, and all else goes inside one of them.

    /// A modal screen, such as a menu: it takes every key, button and stick, and frees the mouse. It scrolls if it is
    /// higher than the window. Of several, the topmost gets the input. `name` tells screens apart.
    void screen(std::string_view name, Body body, const UiAnchor& anchor = {}, float width = 480);
    /// A part of the HUD. Its widgets answer the mouse, and the game keeps its keys.
    void panel(const UiAnchor& anchor, const UiBox& box, Body body);
    /// A panel over an entity, in the picture of each camera. It takes no input.
    void follow(Entity entity, const UiFollow& how, const UiBox& box, Body body);

    void column(const UiBox& box, Body body);
    void row(const UiBox& box, Body body);
    /// A column that scrolls if its children are higher than it is.
    void list(const UiBox& box, Body body);
    /// Empty room, which grows to fill what is left unless it has a length.
    void space(float length = 0);
    /// Shows the widgets of `body` faintly and keeps them from answering, unless `is_enabled`.
    void enabled_if(bool is_enabled, Body body);

    /// Text, which wraps to the width that it is given.
    void label(std::string_view text, const UiText& style = {});
    void heading(std::string_view text);
    /// A texture of the Assets. With a `border` in texels it is a nine-slice.
    void image(std::string_view texture, vec2 size, vec4 tint = vec4(1), float border = 0);
    /// A bar that is filled to a share, in the theme's accent by default. With a width of 0 it stretches.
    void bar(float share, vec2 size = {0, 12}, std::optional<vec4> color = {});

    /// Returns whether it has been pressed.
    bool button(std::string_view label, const UiButton& style = {});
    /// These return whether they have changed the value.
    bool toggle(std::string_view label, bool& value);
    /// A key moves a slider by one `step`. With 0 that is a twentieth, and the mouse sets any value. With a whole step
    /// the slider shows its number.
    bool slider(std::string_view label, float& value, float min, float max, float step = 0);
    bool choice(std::string_view label, int& index, std::span<const std::string_view> names);
    bool text_field(std::string_view label, std::string& value, const UiField& field = {});

    /// Whether the widget that was just declared has the focus, which the pointer gives too. It serves for a tooltip.
    bool has_focus() const;
    /// Whether a click would now go to the UI, and not to the game.
    bool covers_pointer() const;

    /// Whether the player has asked the topmost screen to close, with Escape or B. Only the first call hears of it.
    bool wants_back();
    /// What has been pressed on a screen and has no meaning there, if anything.
    std::optional<UiPress> unused_press() const;
    /// While this is called in each frame, no control works the screen, and the next that is pressed is returned.
    std::optional<UiPress> capture_press();
    /// What the player has done in this frame, for a sound.
    enum class Feedback : std::uint8_t { none, moved, pressed };
    Feedback feedback() const;

    // These see the last frame that has been drawn. They are meant for tests.

    /// Has the widget with this label pressed in the next frame, or the one that follows `skipped` others with it. The
    /// error names the nearest label.
    Status press(std::string_view label, int skipped = 0);
    /// Where the first label or widget with this text lies, even if a list has scrolled it out of view.
    std::optional<UiRect> find(std::string_view text) const;
    /// The label of the widget that has the focus, or an empty text.
    std::string_view focused() const;

private:
    friend struct UiPlugin;

    std::unique_ptr<detail::ui::Context> context_;
};

/// Adds the singleton Ui, and the system "ui.draw". The app must have the RenderPlugin.
struct UiPlugin {
    static void build(App& app);
};

}  // namespace shoal
