#include "screen.hpp"

#include <shoal/render.hpp>

#include <fmt/core.h>

namespace tool {
namespace {

using namespace shoal;

/// Singleton: a running mean, in seconds.
struct TickTime {
    double recent = 0;
};

void print_tick_time(const Time& time, const TickTime& took, const SimdTarget& simd, JobSystem& jobs, Canvas& canvas) {
    const int threads = jobs.thread_count();
    canvas.print(fmt::format("tick {}: {:.2f} ms ({} thread{}, {})", time.tick, 1000 * took.recent, threads,
                             threads == 1 ? "" : "s", simd.name()));
}

/// For the first seconds only.
void print_controls(const Time& time, Canvas& canvas) {
    if (time.elapsed() < 8) canvas.print("drag or arrows: orbit    wheel: zoom    Esc: quit");
}

}  // namespace

Result<bool> open_screen(App& app, const ScreenOptions& options) {
    Result<Window> window = Window::open({options.title, options.width, options.height, options.offscreen});
    if (!window) return Error{window.error().message + ". To run without graphics, use --headless and no --screenshot"};
    const bool visible = window->on_screen();
    app.add_plugin(RenderPlugin{std::move(*window)});

    app.after_each_tick([&took = app.world().set_singleton(TickTime{})](double seconds) {
        took.recent += (seconds - took.recent) * (took.recent == 0 ? 1 : 0.05);
    });
    app.add_system("shoal.tick_time", print_tick_time).in(groups::presentation).last().before("render.frame_time");
    if (visible)
        app.add_system("shoal.controls", print_controls).in(groups::presentation).last().before("render.present");
    return visible;
}

Status save_screenshot(App& app, std::string_view path) {
    app.schedule().run(groups::presentation);
    return app.world().singleton<Window>().capture().save_png(path);
}

}  // namespace tool
