#pragma once

#include <shoal/app/input.hpp>

union SDL_Event;

namespace shoal::detail {

/// Translates an SDL event into controls of the Input, and opens and closes gamepads as they come and go.
void feed_event(Input& input, const SDL_Event& event);

/// Whether an event is the release of a key or button. The game gets every release, even under an overlay, or a key
/// would stay down.
bool is_release(const SDL_Event& event);

}  // namespace shoal::detail
