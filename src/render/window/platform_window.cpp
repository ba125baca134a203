#include "render/window/platform_window.hpp"

#include <shoal/core/detail/platform.hpp>
#include <shoal/core/detail/scope_guard.hpp>

#include "render/canvas_access.hpp"
#include "render/renderer.hpp"
#include "render/window/display.hpp"

// After epoxy, which must be the first to declare OpenGL.
#include <SDL.h>

#include <algorithm>
#include <chrono>
#include <cstring>

namespace shoal::detail {
namespace {

/// A buffer swap that takes this long has stalled: no display refreshes so seldom, so the compositor is not showing the
/// window.
constexpr double stalled_swap_seconds = 0.1;

/// Whether an event suggests that the user is looking at the window again.
bool shows_attention(const SDL_Event& event) {
    return event.type == SDL_WINDOWEVENT || (event.type >= SDL_KEYDOWN && event.type < SDL_CLIPBOARDUPDATE);
}

/// Starts SDL's video, with its driver for the display or with the one that needs only EGL.
bool start_video(const WindowOptions& options, bool uses_display) {
    // SDL reads this hint as it starts.
    if (!options.handles_signals) SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    const ScopeGuard restore([&] {
        if (!options.handles_signals) SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    });
    if (uses_display) return display::may_exist() && SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    return started;
}

Error sdl_error(std::string_view action) { return {concat({"cannot ", action, ": ", SDL_GetError()})}; }

}  // namespace

PlatformWindow::PlatformWindow() = default;

PlatformWindow::~PlatformWindow() {
    if (context_) make_current();
    renderer_.reset();
    if (context_) SDL_GL_DeleteContext(context_);
    if (window_) SDL_DestroyWindow(window_);
    SDL_QuitSubSystem(SDL_INIT_VIDEO | (reads_gamepads_ ? SDL_INIT_GAMECONTROLLER : 0));
}

Result<std::unique_ptr<PlatformWindow>> PlatformWindow::open(const WindowOptions& options) {
    if (std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > WindowOptions::max_side) {
        return Error{concat({"a window's sides must be from 1 to ", WindowOptions::max_side, " pixels, not ",
                             options.width, " by ", options.height})};
    }
    // Off screen, EGL serves where there is any, and else a hidden window on the display.
    std::optional<Error> failure;
    for (const bool uses_display : {!options.offscreen, options.offscreen}) {
        if (!start_video(options, uses_display)) continue;
        std::unique_ptr<PlatformWindow> window(new PlatformWindow());
        const Status created = window->create(options);
        if (created) return window;
        failure = created.error();
        if (!options.offscreen) break;
    }
    return failure ? *failure : sdl_error("start SDL's video");
}

Status PlatformWindow::create(const WindowOptions& options) {
    Fonts fonts;
    if (Status added = options.font.empty() ? Status() : fonts.add(options.font); !added) return added;
    fonts.add_system_fonts();

    on_screen_ = !options.offscreen && std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";
    const bool wants_es = options.opengl_es || platform::is_web;
    if (Status created = create_context(options, wants_es); !created) {
        if (wants_es || !create_context(options, true)) return created;
    }
    SDL_StopTextInput();
    if (on_screen_) {
        set_vsync(true);
        reads_gamepads_ = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    }
    // A software driver would take seconds to show that the best is too much for it.
    if (on_screen_ && gl::is_software()) adaptive_tier_ = AdaptiveTier(QualityTier::low);

    shaper_ = std::make_shared<TextShaper>(std::move(fonts));
    Result<std::unique_ptr<Renderer>> renderer = Renderer::make(shaper_);
    if (!renderer) return renderer.error();
    renderer_ = *std::move(renderer);
    return {};
}

Status PlatformWindow::create_context(const WindowOptions& options, bool is_es) {
    if (context_) SDL_GL_DeleteContext(std::exchange(context_, nullptr));
    if (window_) SDL_DestroyWindow(window_);
    const std::string api = is_es ? "OpenGL ES 3.0" : "OpenGL 4.1";
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, is_es ? 3 : 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, is_es ? 0 : 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, is_es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    const Uint32 manner = on_screen_ ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN;
    window_ = SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.width,
                               options.height, SDL_WINDOW_OPENGL | manner);
    if (!window_) return sdl_error("open a window with " + api);
    context_ = SDL_GL_CreateContext(window_);
    if (!context_) return sdl_error("get " + api + " from the graphics driver");
    if (const int version = epoxy_gl_version(); version < (is_es ? 30 : 41))
        return Error{concat({"the graphics driver has version ", version / 10, ".", version % 10, ", and not ", api})};
    return {};
}

void PlatformWindow::remake_renderer() {
    make_current();
    Result<std::unique_ptr<Renderer>> fresh = Renderer::make(shaper_);
    if (!fresh) return;  // The context is gone again, and the next loss will be noted.
    std::vector<std::unique_ptr<RenderPass>> passes = std::exchange(renderer_, *std::move(fresh))->take_passes();
    for (std::size_t i = 0; i < passes.size(); ++i) {
        pass_remakers_[i]();
        renderer_->add_pass(std::move(passes[i]));
    }
    if (overlay_) overlay_->on_context_restored();
}

bool PlatformWindow::poll(Input& input) {
    if (!display::lacks_context() && display::take_context_loss()) remake_renderer();
    // An overlay needs the pointer, so a game that steers by the mouse must do without it meanwhile.
    const bool lends_mouse = input.captures_mouse && overlay_ && overlay_->is_shown();
    const bool is_relative = SDL_GetRelativeMouseMode() == SDL_TRUE;
    bool open = true;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (on_screen_ && shows_attention(event)) set_vsync(true);
        if (overlay_ && overlay_->handle_event(event) && !is_release(event)) continue;
        if (event.type == SDL_MOUSEMOTION) {
            const vec2 place = is_relative ? vec2(-1) : vec2(event.motion.x, event.motion.y) / points_per_unit();
            input.feed_pointer(place.x, place.y);
        }
        if (lends_mouse && (event.type == SDL_MOUSEMOTION || event.type == SDL_MOUSEBUTTONDOWN)) continue;
        if (event.type == SDL_QUIT) open = false;
        feed_event(input, gamepads_, event);
    }
    const bool captures = on_screen_ && input.captures_mouse && !lends_mouse && !input.is_pointer_wanted();
    if (captures != is_relative) SDL_SetRelativeMouseMode(captures ? SDL_TRUE : SDL_FALSE);
    if (captures && !is_relative) input.feed_pointer(-1, -1);
    // While text input is on, an input method takes the letters, and the game never sees their keys.
    const bool wants_text_input = is_typing_ || (overlay_ && overlay_->wants_text_input());
    if (wants_text_input != (SDL_IsTextInputActive() == SDL_TRUE))
        wants_text_input ? SDL_StartTextInput() : SDL_StopTextInput();
    return open;
}

ivec2 PlatformWindow::points() const {
    ivec2 size(0);
    SDL_GetWindowSize(window_, &size.x, &size.y);
    return size;
}

float PlatformWindow::points_per_unit() const {
    return static_cast<float>(uncovered_part(points()).y) / CanvasAccess::height;
}

void PlatformWindow::set_caret(std::optional<vec4> caret) {
    is_typing_ = caret.has_value();
    if (!caret) return;
    const glm::ivec4 corners(*caret * points_per_unit());
    const SDL_Rect rect{corners.x, corners.y, corners.z - corners.x, corners.w - corners.y};
    SDL_SetTextInputRect(&rect);
    if (SDL_IsTextInputActive() == SDL_FALSE) SDL_StartTextInput();
}

void PlatformWindow::measure(Canvas& canvas) const {
    const vec2 free = uncovered_part(points());
    CanvasContents& contents = CanvasAccess::contents(canvas);
    if (contents.shaper != shaper_) {
        contents.hud_items.clear();
        contents.shaper = shaper_;
    }
    contents.size = free / free.y * CanvasAccess::height;
}

double PlatformWindow::present(const World& world, Canvas& canvas, RenderStats& stats) {
    // A minimised window or hidden page draws nothing, except outside a frame, for a screenshot.
    const Uint32 unseen = SDL_WINDOW_MINIMIZED | (platform::is_web ? SDL_WINDOW_HIDDEN : 0);
    if ((SDL_GetWindowFlags(window_) & unseen) != 0 && world.singleton<Frame>().under_way) return 0;
    if (display::lacks_context()) return 0;
    make_current();
    const auto start = std::chrono::steady_clock::now();
    const QualityTier chosen = world.singleton<Quality>().tier;
    is_adapting_ = chosen == QualityTier::automatic;
    const ivec2 size = pixels();
    // A window that was stretched past what the driver can draw stays blank until it shrinks.
    has_picture_ = renderer_->draw(world, CanvasAccess::contents(canvas), is_adapting_ ? adaptive_tier_.tier() : chosen,
                                   size, uncovered_part(size), stats);
    if (!has_picture_) return 0;
    if (overlay_) overlay_->draw();
    if (!on_screen_) return 0;
    renderer_->picture().copy_to(0, ivec2(0), renderer_->picture().size());
    if (!platform::is_web) return swap(start);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);  // In Chromium a canvas goes black if it is resized between two bindings.
    // A browser shows the picture later, and only the pace of its frames tells what that has cost.
    if (is_adapting_) adaptive_tier_.add_frame(world.singleton<Frame>().dt);
    return 0;
}

/// Shows the picture, and returns the seconds spent waiting for the display. A swap waits both for the driver's drawing
/// and for the display; after a slow frame, glFinish tells the two apart.
double PlatformWindow::swap(std::chrono::steady_clock::time_point drawing_began) {
    const auto seconds_so_far = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - drawing_began).count();
    };
    const bool tells_apart = last_frame_was_slow_;
    if (tells_apart) glFinish();
    const double drawing = seconds_so_far();
    SDL_GL_SwapWindow(window_);
    const double whole = seconds_so_far();

    last_frame_was_slow_ = whole > AdaptiveTier::slow_seconds;
    if (is_adapting_ && (tells_apart || !last_frame_was_slow_)) adaptive_tier_.add_frame(tells_apart ? drawing : whole);
    if (tells_apart && whole - drawing > stalled_swap_seconds) set_vsync(false);
    return whole - drawing;
}

void PlatformWindow::set_vsync(bool on) {
    if (platform::is_web || std::exchange(has_vsync_, on) == on) return;
    make_current();
    SDL_GL_SetSwapInterval(on ? 1 : 0);
}

shoal::Image PlatformWindow::capture() const {
    if (!has_picture_) return {};
    make_current();
    const ivec2 size = renderer_->picture().size();
    // OpenGL ES reads no pixels without their alpha.
    std::vector<glm::u8vec4> rows_upwards(std::size_t{1} * size.x * size.y);
    renderer_->picture().bind();
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, rows_upwards.data());
    shoal::Image image{size.x, size.y, std::vector<std::uint8_t>(3 * rows_upwards.size())};
    std::uint8_t* next = image.pixels.data();
    for (std::size_t row = size.y; row-- > 0;) {
        for (const glm::u8vec4& pixel : std::span(rows_upwards).subspan(row * size.x, size.x))
            next = static_cast<std::uint8_t*>(std::memcpy(next, &pixel, 3)) + 3;
    }
    return image;
}

void PlatformWindow::add_pass(std::unique_ptr<RenderPass> pass, Function<void()> remake) {
    renderer_->add_pass(std::move(pass));
    pass_remakers_.push_back(std::move(remake));
}

SDL_Window* PlatformWindow::set_overlay(WindowOverlay* overlay) {
    make_current();
    overlay_ = overlay;
    return window_;
}

void PlatformWindow::make_current() const { SDL_GL_MakeCurrent(window_, context_); }

ivec2 PlatformWindow::pixels() const {
    ivec2 size(0);
    SDL_GL_GetDrawableSize(window_, &size.x, &size.y);
    return glm::max(size, 1);
}

ivec2 PlatformWindow::uncovered_part(ivec2 whole) const {
    return glm::max(overlay_ ? ivec2(glm::round(vec2(whole) * overlay_->uncovered_share())) : whole, 1);
}

}  // namespace shoal::detail
