#include <shoal/render/window.hpp>

#include "render/overlay.hpp"
#include "render/renderer.hpp"

// After epoxy, which must be the first to declare OpenGL.
#include <SDL.h>

#include <algorithm>
#include <cmath>

namespace shoal {
namespace {

/// Trying the display drivers where there is plainly no display would only print their complaints.
bool may_have_display() {
#if defined(__linux__)
    const auto is_set = [](const char* name) {
        const char* value = SDL_getenv(name);
        return value && *value;
    };
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || is_set("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

bool start_video(bool offscreen) {
    if (!offscreen && may_have_display() && SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) return true;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    return started;
}

Error sdl_error(std::string_view action) { return {detail::concat({"cannot ", action, ": ", SDL_GetError()})}; }

void steer_by_keys(OrbitCamera& camera, float seconds) {
    const Uint8* const held = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Keycode less, SDL_Keycode more) {
        return static_cast<float>(held[SDL_GetScancodeFromKey(more)] - held[SDL_GetScancodeFromKey(less)]) * seconds;
    };
    camera.turn(1.5F * axis(SDLK_LEFT, SDLK_RIGHT), 1.5F * axis(SDLK_DOWN, SDLK_UP));
    camera.zoom(
        std::exp(axis(SDLK_EQUALS, SDLK_MINUS) + axis(SDLK_PLUS, SDLK_UNKNOWN) + axis(SDLK_KP_PLUS, SDLK_KP_MINUS)));
}

}  // namespace

struct Window::State {
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (context) SDL_GL_DeleteContext(context);
        if (window) SDL_DestroyWindow(window);
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }

    ivec2 size() const {
        ivec2 pixels(0);
        SDL_GL_GetDrawableSize(window, &pixels.x, &pixels.y);
        return glm::max(pixels, 1);
    }

    SDL_Window* window = nullptr;
    SDL_GLContext context = nullptr;
    bool on_screen = false;
    bool has_picture = false;
    detail::Overlay* overlay = nullptr;
    detail::gl::Surface surface;
    detail::Renderer renderer;
};

Window::Window(std::unique_ptr<State> state) : state_(std::move(state)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

Result<Window> Window::open(const WindowOptions& options) {
    if (std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > WindowOptions::max_side) {
        return Error{detail::concat({"a window's sides must be from 1 to ", WindowOptions::max_side, " pixels, not ",
                                     options.width, " by ", options.height})};
    }
    if (!start_video(options.offscreen)) return sdl_error("start SDL's video");
    auto state = std::make_unique<State>();
    state->on_screen = !options.offscreen && std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    const Uint32 manner = state->on_screen ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN;
    state->window = SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                     options.width, options.height, SDL_WINDOW_OPENGL | manner);
    if (!state->window) return sdl_error("open an OpenGL window");
    state->context = SDL_GL_CreateContext(state->window);
    if (!state->context) return sdl_error("get OpenGL 4.1");
    if (state->on_screen) SDL_GL_SetSwapInterval(1);

    if (const Status made = state->renderer.initialize(); !made) return made.error();
    if (const Status sized = state->surface.begin(state->size()); !sized) return sized.error();
    return Window(std::move(state));
}

bool Window::on_screen() const { return state_->on_screen; }

bool Window::handle_input(OrbitCamera& camera, float seconds) {
    constexpr float radians_per_pixel = 0.006F;
    bool open = true;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (state_->overlay && state_->overlay->take(event)) continue;
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
            open = false;
        } else if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
            camera.turn(static_cast<float>(-event.motion.xrel) * radians_per_pixel,
                        static_cast<float>(event.motion.yrel) * radians_per_pixel);
        } else if (event.type == SDL_MOUSEWHEEL) {
            camera.zoom(std::pow(0.9F, event.wheel.preciseY));
        }
    }
    const bool typing = state_->overlay && state_->overlay->has_keyboard();
    if (state_->on_screen && !typing) steer_by_keys(camera, std::min(seconds, 0.25F));
    return open;
}

void Window::present(const Canvas& canvas, const OrbitCamera& camera) {
    SDL_GL_MakeCurrent(state_->window, state_->context);
    // A window that was stretched past what the driver can draw stays blank until it shrinks.
    state_->has_picture = static_cast<bool>(state_->surface.begin(state_->size()));
    if (!state_->has_picture) return;
    const ivec2 whole = state_->surface.size();
    const ivec2 size =
        state_->overlay ? glm::max(ivec2(glm::round(vec2(whole) * state_->overlay->free_share())), 1) : whole;
    glViewport(0, whole.y - size.y, size.x, size.y);
    state_->renderer.draw(canvas, camera, size);
    state_->surface.resolve();
    if (state_->overlay) state_->overlay->draw();
    if (!state_->on_screen) return;
    state_->surface.copy_to_window();
    SDL_GL_SwapWindow(state_->window);
}

SDL_Window* detail::Overlay::attach(Window& window) {
    Window::State& state = *window.state_;
    SDL_GL_MakeCurrent(state.window, state.context);
    state.overlay = this;
    return state.window;
}

void detail::Overlay::detach(Window& window) {
    SDL_GL_MakeCurrent(window.state_->window, window.state_->context);
    window.state_->overlay = nullptr;
}

Image Window::capture() const {
    if (!state_->has_picture) return {};
    SDL_GL_MakeCurrent(state_->window, state_->context);
    const ivec2 size = state_->surface.size();
    const std::size_t row = std::size_t{3} * size.x;
    Image image{size.x, size.y, std::vector<std::uint8_t>(row * size.y)};
    std::uint8_t* const pixels = image.pixels.data();
    state_->surface.read(pixels);
    for (int y = 0; y < size.y / 2; ++y)
        std::swap_ranges(pixels + y * row, pixels + (y + 1) * row, pixels + (size.y - 1 - y) * row);
    return image;
}

}  // namespace shoal
