#pragma once

struct SDL_Window;

// What a window asks of the place where it is shown: a desktop, or a web page.
namespace shoal::detail::display {

/// Whether there may be one. Trying SDL's display drivers without one would only print their complaints.
bool may_exist();

bool is_full_screen(SDL_Window* window);
void set_full_screen(SDL_Window* window, bool is_on);

/// Whether the OpenGL context has been lost since the last call, with all its objects. Only a browser does that.
bool take_context_loss();
/// Whether the context is lost now.
bool lacks_context();

}  // namespace shoal::detail::display
