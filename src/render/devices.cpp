#include "render/devices.hpp"

#include <SDL.h>

#include <cmath>

#include "app/controls.hpp"

namespace shoal::detail {
namespace {

/// A stick at rest is seldom quite in the middle.
constexpr float dead_zone = 0.15F;

void feed_one_of(Input& input, std::span<const std::string_view> names, int index, float value) {
    if (std::cmp_less(index, names.size()) && index >= 0) input.feed(names[index], value);
}

/// Up is positive, as in the world.
float stick_value(const SDL_ControllerAxisEvent& event) {
    const float raw = static_cast<float>(event.value) / SDL_JOYSTICK_AXIS_MAX;
    const float length = std::clamp((std::abs(raw) - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
    const bool is_y = event.axis == SDL_CONTROLLER_AXIS_LEFTY || event.axis == SDL_CONTROLLER_AXIS_RIGHTY;
    return std::copysign(length, is_y ? -raw : raw);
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

void feed_event(Input& input, const SDL_Event& event) {
    const float down = is_release(event) ? 0 : 1;
    switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            // SDL's scan codes are USB's usage ids.
            controls::each_key([&](int usage, std::string_view name) {
                if (usage == event.key.keysym.scancode && event.key.repeat == 0) input.feed(name, down);
            });
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            feed_one_of(input, controls::mouse_buttons, event.button.button - SDL_BUTTON_LEFT, down);
            break;
        case SDL_MOUSEMOTION: feed_motion(input, event.motion); break;
        case SDL_MOUSEWHEEL: input.feed("wheel", event.wheel.preciseY); break;
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP: feed_one_of(input, controls::pad_buttons, event.cbutton.button, down); break;
        case SDL_CONTROLLERAXISMOTION:
            feed_one_of(input, controls::pad_axes, event.caxis.axis, stick_value(event.caxis));
            break;
        case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event.cdevice.which); break;
        case SDL_CONTROLLERDEVICEREMOVED:
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
            for (const std::string_view button : controls::pad_buttons) input.feed(button, 0);
            for (const std::string_view axis : controls::pad_axes) input.feed(axis, 0);
            break;
        default: break;
    }
}

bool is_release(const SDL_Event& event) {
    return event.type == SDL_KEYUP || event.type == SDL_MOUSEBUTTONUP || event.type == SDL_CONTROLLERBUTTONUP;
}

}  // namespace shoal::detail
