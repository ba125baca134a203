#pragma once

#include <shoal/app/app.hpp>

#include <array>
#include <map>
#include <optional>

namespace shoal {

/// What the user has done with one action during a frame or a tick.
struct Action {
    /// The sum of the action's keys, buttons and sticks, from -1 to 1. A tap that is over already still counts.
    float value = 0;
    /// How far the bound mouse axis has moved, in points, or the bound wheel, in notches.
    float motion = 0;
    /// How often the action has become held, and how often it has stopped being held.
    int presses = 0;
    int releases = 0;

    bool held() const { return value >= 0.5F || value <= -0.5F; }
    bool pressed() const { return presses > 0; }
};

enum class DeviceKind : std::uint8_t { keyboard_and_mouse, gamepad };

/// Sees the devices before the actions do, as a user interface must.
class InputFilter {
public:
    /// Returns true to keep a control from the game, for which it is then at rest. The name is in static storage.
    virtual bool take_control(std::string_view control, float value, int gamepad) = 0;
    virtual void take_text(std::string_view text, bool is_composing) = 0;
    /// The pointer's place in the canvas's units, which is (-1, -1) while the mouse is captured.
    virtual void move_pointer(float x, float y) = 0;
    /// Whether the mouse must be free, whatever `Input::captures_mouse` says.
    virtual bool wants_pointer() const = 0;

protected:
    ~InputFilter() = default;
};

/// Singleton: the keyboard, the mouse and gamepads, mapped to named actions (an input map). A window feeds it.
class Input {
public:
    static constexpr bool shoal_transient = true;
    /// In place of a local player: all devices together.
    static constexpr int anyone = -1;

    /// Relative mouse mode: hides the pointer and keeps it in the window, so that the mouse can move without end.
    bool captures_mouse = false;

    /// Gives an action its controls, in place of any that it had: "space", "mouse left", "pad left x". One that starts
    /// with '-' counts against the others. The error names the nearest control, and changes nothing.
    Status bind(std::string_view action, const std::vector<std::string>& controls);
    bool has(std::string_view action) const { return actions_.contains(action); }

    /// The controls of an action, as `bind` takes them. It has none if it was never bound.
    std::vector<std::string> controls_of(std::string_view action) const;

    /// The kind of device on which a local player has last pressed something, for prompts.
    DeviceKind last_device(int player = 0) const {
        return player > 0 || first_uses_gamepad_ ? DeviceKind::gamepad : DeviceKind::keyboard_and_mouse;
    }

    /// The state of an action during this frame, for cameras and menus. An action that was never bound fails a check.
    /// With `player`, only the devices of that local player count, where the first is 0.
    Action frame(std::string_view action, int player = anyone) const { return read(action, player, &State::frame); }
    /// The state of an action since the last tick, for the source of `App::add_input`. Each press reaches exactly one
    /// tick.
    Action tick(std::string_view action, int player = anyone) const { return read(action, player, &State::tick); }
    /// Starts anew what `tick` covers. The app calls this after each tick.
    void end_tick() { forget(&State::tick); }

    /// Says where a control is now, or for the mouse's movement and wheel, how far it has gone. For windows and tests.
    /// What is fed between two frames shows in the second. `gamepad` tells gamepads apart, from 0.
    void feed(std::string_view control, float value, int gamepad = 0);

    /// Says what has been typed, or what an input method is composing. Only a filter hears it.
    void feed_text(std::string_view text, bool is_composing = false);
    /// Says where the pointer is on the canvas, or with (-1, -1), that it is captured.
    void feed_pointer(float x, float y);
    /// For `Canvas::pointer`, once a frame: where a mouse button has gone down since, or else where the pointer last
    /// was.
    std::array<float, 2> take_pointer() { return std::exchange(clicked_at_, std::nullopt).value_or(pointer_); }
    /// Sets the filter, which may be null and must outlive its use.
    void set_filter(InputFilter* filter) { filter_ = filter; }
    bool is_pointer_wanted() const { return filter_ && filter_->wants_pointer(); }
    /// Puts every control at rest, as far as the actions know.
    void release_all();

    /// Shares the devices out among this many local players. The first has the keyboard and the mouse. Gamepads go to
    /// the second, the third and so on, and then round again from the first.
    void set_player_count(int count);

private:
    friend struct InputPlugin;

    struct Source {
        std::string control;
        float sign;
    };

    /// What an action did in this frame, and since the last tick. In each, `value` is that of the last press.
    struct State {
        Action frame = {};
        Action tick = {};
        /// What has been fed since the last frame ended, which the next frame starts with.
        Action next_frame = {};
    };

    struct Binding {
        std::vector<Source> sources;
        /// By local player, with `anyone` for all together.
        std::map<int, State> states = {};
    };

    Action read(std::string_view action, int player, Action State::* span) const;
    /// The local player who has a device. The keyboard and the mouse count as gamepad -1.
    int player_of(int gamepad) const { return (gamepad + 1) % player_count_; }
    void move_control(std::string_view name, int device, float value);
    float sum(const Binding& binding, int player) const;
    void forget(Action State::* span);

    std::map<std::string, Binding, std::less<>> actions_;
    /// Where each control is, by its name and then by its gamepad.
    std::map<std::string, std::map<int, float>, std::less<>> controls_;
    int player_count_ = 1;
    std::array<float, 2> pointer_{};
    std::optional<std::array<float, 2>> clicked_at_;
    bool first_uses_gamepad_ = false;
    InputFilter* filter_ = nullptr;
};

/// Adds the Input singleton, "input.new_frame" first in the initialization group, and "input.end_frame" last in the
/// presentation group.
struct InputPlugin {
    static void build(App& app);
};

}  // namespace shoal
