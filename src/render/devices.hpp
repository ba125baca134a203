#pragma once

#include <shoal/app/input.hpp>

union SDL_Event;

namespace shoal::detail {

/// Tells an Input of one of SDL's events, and opens and closes gamepads as they come and go.
void feed_event(Input& input, const SDL_Event& event);

/// Whether it is the end of a press. Whoever has seen the start must hear of that.
bool is_release(const SDL_Event& event);

}  // namespace shoal::detail
