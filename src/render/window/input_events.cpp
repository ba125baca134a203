#include "render/window/input_events.hpp"

#include <shoal/app/controls.hpp>

#include <SDL.h>

#include <cmath>

namespace shoal::detail {
namespace {

/// The share of a stick's travel that counts as 0, since a stick at rest is seldom quite in the middle.
constexpr float dead_zone = 0.15F;

void feed_one_of(Input& input, std::span<const std::string_view> names, int index, float value, int gamepad = 0) {
    if (std::cmp_less(index, names.size()) && index >= 0) input.feed(names[index], value, gamepad);
}

/// Feeds a trigger, or both axes of a stick, with up positive. The dead zone of a stick is radial, so that it does not
/// pull a direction towards an axis.
void feed_axis(Input& input, const SDL_ControllerAxisEvent& event, int gamepad) {
    const auto past_dead_zone = [](float length) {
        return std::clamp((length - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
    };
    if (event.axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        return feed_one_of(input, controls::pad_axes, event.axis,
                           past_dead_zone(static_cast<float>(event.value) / SDL_JOYSTICK_AXIS_MAX), gamepad);
    }
    SDL_GameController* const pad = SDL_GameControllerFromInstanceID(event.which);
    const auto raw = [&](int axis) {
        const Sint16 value = axis == event.axis
                                 ? event.value
                                 : SDL_GameControllerGetAxis(pad, static_cast<SDL_GameControllerAxis>(axis));
        return static_cast<float>(value) / SDL_JOYSTICK_AXIS_MAX;
    };
    const int x = event.axis & ~1;
    const float length = std::hypot(raw(x), raw(x + 1));
    const float scale = length > dead_zone ? past_dead_zone(length) / length : 0;
    feed_one_of(input, controls::pad_axes, x, raw(x) * scale, gamepad);
    feed_one_of(input, controls::pad_axes, x + 1, -raw(x + 1) * scale, gamepad);
}

void feed_motion(Input& input, const SDL_MouseMotionEvent& event) {
    const auto right = static_cast<float>(event.xrel);
    const auto up = static_cast<float>(-event.yrel);
    input.feed("mouse x", right);
    input.feed("mouse y", up);
    if (event.state == 0) return;
    input.feed("drag x", right);
    input.feed("drag y", up);
}

}  // namespace

int GamepadNumbers::number_of(std::int32_t instance) {
    auto slot = std::ranges::find(instances_, instance);
    if (slot == instances_.end()) slot = std::ranges::find(instances_, unplugged);
    if (slot == instances_.end()) slot = instances_.emplace(slot);
    *slot = instance;
    return static_cast<int>(slot - instances_.begin());
}

int GamepadNumbers::release(std::int32_t instance) {
    const int number = number_of(instance);
    instances_[number] = unplugged;
    return number;
}

void feed_event(Input& input, GamepadNumbers& gamepads, const SDL_Event& event) {
    const float down = is_release(event) ? 0 : 1;
    switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            // SDL's scan codes are USB's usage ids.
            controls::each_key([&](int usage, std::string_view name) {
                if (usage == event.key.keysym.scancode && event.key.repeat == 0) input.feed(name, down);
            });
            break;
        case SDL_TEXTINPUT: input.feed_text(event.text.text); break;
        case SDL_TEXTEDITING: input.feed_text(event.edit.text, true); break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            feed_one_of(input, controls::mouse_buttons, event.button.button - SDL_BUTTON_LEFT, down);
            break;
        case SDL_MOUSEMOTION: feed_motion(input, event.motion); break;
        case SDL_MOUSEWHEEL: input.feed("wheel", event.wheel.preciseY); break;
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP:
            feed_one_of(input, controls::pad_buttons, event.cbutton.button, down,
                        gamepads.number_of(event.cbutton.which));
            break;
        case SDL_CONTROLLERAXISMOTION: feed_axis(input, event.caxis, gamepads.number_of(event.caxis.which)); break;
        case SDL_CONTROLLERDEVICEADDED:
            if (SDL_GameControllerOpen(event.cdevice.which))
                gamepads.number_of(SDL_JoystickGetDeviceInstanceID(event.cdevice.which));
            break;
        case SDL_CONTROLLERDEVICEREMOVED: {
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
            const int gamepad = gamepads.release(event.cdevice.which);
            for (const std::string_view button : controls::pad_buttons) input.feed(button, 0, gamepad);
            for (const std::string_view axis : controls::pad_axes) input.feed(axis, 0, gamepad);
            break;
        }
        default: break;
    }
}

bool is_release(const SDL_Event& event) {
    return event.type == SDL_KEYUP || event.type == SDL_MOUSEBUTTONUP || event.type == SDL_CONTROLLERBUTTONUP;
}

}  // namespace shoal::detail
