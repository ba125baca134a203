#include <shoal/render/plugin.hpp>

#include <shoal/visual.hpp>

#include <array>
#include <chrono>
#include <cstdio>

#include "render/camera_rig.hpp"
#include "render/canvas_access.hpp"
#include "render/window/platform_window.hpp"

namespace shoal {
namespace {

using detail::PlatformWindow;

void read_devices(Window& window, Input& input, Canvas& canvas, Quit& quit) {
    if (!PlatformWindow::of(window).poll(input) || input.frame("quit").pressed()) quit.requested = true;
    PlatformWindow::of(window).measure(canvas);
    const auto [x, y] = input.take_pointer();
    detail::CanvasAccess::contents(canvas).pointer = {x, y};
}

/// Prints the mean frame time of the last half second of real time, so that the digits stand still long enough to read.
class FrameTimeReadout {
public:
    void update(Canvas& canvas) {
        const Clock::time_point now = Clock::now();
        if (frames_++ == 0) since_ = now;
        const double seconds = std::chrono::duration<double>(now - since_).count();
        if (seconds >= 0.5) {
            const double mean = seconds / (frames_ - 1);
            std::snprintf(text_.data(), text_.size(), "frame %.1f ms (%.0f a second)", 1000 * mean, 1 / mean);
            since_ = now;
            frames_ = 1;
        }
        if (text_[0] != '\0') canvas.print(text_.data());
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point since_;
    int frames_ = 0;
    std::array<char, 64> text_{};
};

/// Singleton: the debug lines that are to be shown.
struct ShownLines {
    static constexpr bool shoal_transient = true;

    std::vector<DebugDraw::Line> of_tick;
    /// The tick at which `of_tick` is to be shown. At any other, the world has been rewound or loaded since.
    std::uint64_t shown_at = 0;
    std::vector<DebugDraw::Line> of_frame;
};

void keep_lines(DebugDraw& debug, ShownLines& shown, const Time& time) {
    debug.take(shown.of_tick);
    shown.shown_at = time.tick + 1;
}

void draw_lines(DebugDraw& debug, ShownLines& shown, Canvas& canvas, const Time& time) {
    debug.take(shown.of_frame);
    if (time.tick != shown.shown_at) shown.of_tick.clear();
    if (!debug.enabled) return;
    for (const auto* lines : {&shown.of_tick, &shown.of_frame}) {
        for (const DebugDraw::Line& line : *lines) canvas.line(line.from, line.to, line.color);
    }
}

void emit_particles(const World& world, Particles& particles) {
    particles.update(world, world.singleton<Quality>().glide ? world.singleton<Frame>().lag : 0);
}

void present(const World& world, Window& window, Canvas& canvas, RenderStats& stats, Frame& frame) {
    frame.waited += PlatformWindow::of(window).present(world, canvas, stats);
    canvas.clear();
    PlatformWindow::of(window).measure(canvas);
}

template <class... Singletons>
void add_missing(World& world) {
    ((world.has_singleton<Singletons>() ? void() : void(world.set_singleton(Singletons()))), ...);
}

}  // namespace

void RenderPlugin::build(App& app) {
    app.add_plugin(VisualPlugin{}).add_plugin(InputPlugin{});
    World& world = app.world();
    add_missing<Canvas, Camera, CorrectionSmoothing, Environment, GlobalUniforms, Particles, Quality, RenderStats,
                ShownLines, Viewports>(world);
    PlatformWindow::of(world.set_singleton(std::move(window))).measure(world.singleton<Canvas>());
    world.singleton<DebugDraw>().enabled = true;
    if (auto& input = world.singleton<Input>(); !input.has("quit")) input.bind("quit", {"escape"}).require();

    app.add_system("render.keep_lines", keep_lines).last();
    app.add_system("render.debug_lines", draw_lines).in(groups::presentation).last();
    app.add_system("render.input", read_devices)
        .in(groups::initialization)
        .first()
        .after("input.new_frame")
        .on_main_thread();
    detail::add_camera_rig(app);
    app.add_system("render.frame_time", FrameTimeReadout{}).in(groups::presentation).last();
    app.add_system("render.particles", emit_particles).in(groups::presentation).last().after("visual.late");
    app.add_system("render.present", present).in(groups::presentation).last().on_main_thread();
}

}  // namespace shoal
