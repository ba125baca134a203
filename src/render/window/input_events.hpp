#pragma once

#include <shoal/app/input.hpp>

union SDL_Event;

namespace shoal::detail {

/// Numbers the gamepads from 0. Each keeps its number while it is plugged in, and a new one takes the lowest free.
class GamepadNumbers {
public:
    /// The number of the gamepad with this SDL instance id.
    int number_of(std::int32_t instance);
    /// Frees a gamepad's number, and returns it.
    int release(std::int32_t instance);

private:
    static constexpr std::int32_t unplugged = -1;

    std::vector<std::int32_t> instances_;
};

/// Translates an SDL event into controls of the Input, and opens and closes gamepads as they come and go.
void feed_event(Input& input, GamepadNumbers& gamepads, const SDL_Event& event);

/// Whether an event is the release of a key or button. The game gets every release, even under an overlay, or a key
/// would stay down.
bool is_release(const SDL_Event& event);

}  // namespace shoal::detail
