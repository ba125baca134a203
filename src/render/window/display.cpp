#include "render/window/display.hpp"

#include <SDL.h>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#include <emscripten/html5_webgl.h>
#endif

namespace shoal::detail::display {

#ifdef __EMSCRIPTEN__
// web/page.js makes the canvas, and notes its losses.

bool may_exist() {
    return EM_ASM_INT({ return !!Module["canvas"]; }) != 0;
}

// SDL would take the screen's size for the window's at once, though a browser may wait for a gesture or refuse.

bool is_full_screen(SDL_Window* /*window*/) {
    return EM_ASM_INT({ return !!document.fullscreenElement; }) != 0;
}

EM_JS(void, shoal_set_full_screen, (bool is_on), { Module["setFullScreen"](is_on); })

void set_full_screen(SDL_Window* /*window*/, bool is_on) { shoal_set_full_screen(is_on); }

bool take_context_loss() {
    return EM_ASM_INT({
               const lost = Module["hasLostContext"];
               Module["hasLostContext"] = false;
               return lost;
           }) != 0;
}

bool lacks_context() { return emscripten_is_webgl_context_lost(emscripten_webgl_get_current_context()); }
#else
bool may_exist() {
#ifdef __linux__
    const auto is_set = [](const char* name) {
        const char* value = SDL_getenv(name);
        return value && *value;
    };
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || is_set("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

bool is_full_screen(SDL_Window* window) { return (SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN) != 0; }

void set_full_screen(SDL_Window* window, bool is_on) {
    SDL_SetWindowFullscreen(window, is_on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

bool take_context_loss() { return false; }

bool lacks_context() { return false; }
#endif

}  // namespace shoal::detail::display
