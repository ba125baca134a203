// Preloaded into a program, it makes each swap take a second, as a compositor does for a window that nobody sees.

#include <dlfcn.h>
#include <unistd.h>

struct SDL_Window;

// NOLINTNEXTLINE(readability-identifier-naming): it stands in for SDL's function.
extern "C" void SDL_GL_SwapWindow(SDL_Window* window) {
    reinterpret_cast<void (*)(SDL_Window*)>(dlsym(RTLD_NEXT, "SDL_GL_SwapWindow"))(window);
    sleep(1);
}
