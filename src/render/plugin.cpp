#include <shoal/render/plugin.hpp>

#include <shoal/transform/debug_draw.hpp>
#include <shoal/transform/plugin.hpp>

#include <array>
#include <chrono>
#include <cstdio>

namespace shoal {
namespace {

void handle_input(Window& window, OrbitCamera& camera, const Frame& frame, Quit& quit) {
    if (!window.handle_input(camera, static_cast<float>(frame.dt))) quit.requested = true;
}

/// Shows the mean of the last half second by the real clock, so the digits stand still long enough to read.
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
    /// The world may have been rewound or loaded since.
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

void present(Window& window, Canvas& canvas, const OrbitCamera& camera) {
    window.present(canvas, camera);
    canvas.clear();
}

}  // namespace

void RenderPlugin::build(App& app) {
    app.add_plugin(TransformPlugin{});
    World& world = app.world();
    world.set_singleton(std::move(window));
    if (!world.has_singleton<Canvas>()) world.set_singleton(Canvas{});
    if (!world.has_singleton<OrbitCamera>()) world.set_singleton(OrbitCamera{});
    world.set_singleton(ShownLines{});
    world.singleton<DebugDraw>().enabled = true;
    app.add_system("render.keep_lines", keep_lines).last();
    app.add_system("render.debug_lines", draw_lines).in(groups::presentation).last();
    app.add_system("render.input", handle_input).in(groups::initialization).first().on_main_thread();
    app.add_system("render.frame_time", FrameTimeReadout{}).in(groups::presentation).last();
    app.add_system("render.present", present).in(groups::presentation).last().on_main_thread();
}

}  // namespace shoal
