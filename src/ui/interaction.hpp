#pragma once

#include <shoal/app/input.hpp>

#include <deque>

#include "ui/layout.hpp"
#include "ui/navigation.hpp"
#include "ui/text_editor.hpp"

namespace shoal::detail::ui {

/// What the player has done in this frame, for the widgets to pick up as they are declared.
struct Outcome {
    /// The widget that has been pressed, moved by `steps`, or dragged to a `share` of its control.
    Id widget = 0;
    int steps = 0;
    std::optional<float> share = {};
    bool is_back = false;
    std::optional<UiPress> press = {};
    Ui::Feedback feedback = Ui::Feedback::none;
};

/// The text field that is being edited.
struct Editing {
    Id field;
    /// Whether a gamepad has begun it, which then gets an on-screen keyboard.
    bool has_keyboard;
    /// The field makes it from its value when it is next declared.
    std::optional<TextEditor> editor = {};
    /// How far the text is moved to the left, so that the caret shows.
    float shift = 0;
    bool is_done = false;
    bool is_shifted = false;
};

/// Turns input into outcomes, by the tree that was last drawn. It decides at once what is kept from the game, but
/// queues the events, and stops after one that may change the screen. So keys are never lost or misplaced, however slow
/// the frames are.
class Interaction final : public InputFilter {
public:
    bool take_control(std::string_view control, float value, int gamepad) override;
    void take_text(std::string_view text, bool is_composing) override;
    void move_pointer(float x, float y) override;
    bool wants_pointer() const override { return screen_ != 0; }

    void process(const UiTheme& theme, Canvas& canvas, Window& window, float seconds);
    /// Takes the tree that has just been laid out, which must last until the next call.
    void adopt(const Tree& tree);
    /// Whether the topmost screen is new, so that keys which the game still holds should be let go.
    bool has_just_opened() const { return has_just_opened_; }
    bool covers_pointer() const;
    void queue_press(Id widget) { queue({.kind = Event::Kind::press, .widget = widget}); }

    std::span<const Target> targets() const { return targets_; }
    const Target* target(Id id) const;

    Id focus = 0;
    Outcome outcome;
    std::optional<Editing> editing;
    ScrollOffsets scrolled;
    /// Set in each frame in which the next press is to be captured.
    bool is_capturing = false;

private:
    struct Event {
        enum class Kind : std::uint8_t { control, text, composition, pointer, press };

        Kind kind;
        std::string_view control = {};
        float value = 0;
        int gamepad = 0;
        std::string text = {};
        vec2 place{0};
        Id widget = 0;
    };

    struct Tools {
        const UiTheme& theme;
        Canvas& canvas;
        Window& window;
    };

    void queue(Event event);
    void handle(const Event& event, const Tools& tools);
    void hover(vec2 place, const Tools& tools);
    void handle_control(const Event& event, const Tools& tools);
    void handle_text(const Event& event);
    /// A key or a button has gone down or repeats, or a stick has been pushed.
    void handle_press(UiPress press, const Tools& tools);
    /// Returns false if the field leaves the key to the screen.
    bool edit(std::string_view control, const Tools& tools);
    void navigate(vec2 direction);
    void click(const Tools& tools);
    void drag(const Tools& tools, bool is_start);
    void activate(const Target& target, bool by_gamepad);
    void set_focus(const Target& target, bool scrolls_to_it);
    /// The topmost target under the pointer that is a list, or that is none.
    const Target* pointed_at(bool is_list) const;
    bool holds(std::initializer_list<std::string_view> keys) const;
    /// Moves the focus to the next widget in the order of declaration, or to the one before.
    void tab(bool is_backwards);
    bool is_typing() const { return editing && editing->editor && !editing->is_done && !editing->has_keyboard; }

    std::vector<Target> targets_;
    /// The boxes that keep the mouse from the game, when there is no screen.
    std::vector<UiRect> solid_;
    Id screen_ = 0;
    bool has_just_opened_ = false;
    /// For each open screen, the place of the focus among its targets.
    std::map<Id, std::size_t> focus_by_screen_;

    std::deque<Event> events_;
    /// Whether the last frame's outcome may have changed what is declared in this one.
    bool is_settling_ = false;
    /// The pointer as of the last event that has come, and of the last that has been handled.
    vec2 latest_pointer_{-1};
    vec2 pointer_{-1};
    Id dragged_ = 0;
    /// The controls that are down, by name and gamepad, each with its sign.
    std::map<std::pair<std::string_view, int>, float> held_;
    std::optional<UiPress> repeating_;
    int repeating_gamepad_ = 0;
    float until_repeat_ = 0;
};

}  // namespace shoal::detail::ui
