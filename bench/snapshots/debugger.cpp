#include <shoal/debugger.hpp>

#include <fmt/core.h>

#include "boids/boids.hpp"
#include "contest.hpp"

namespace bench {
namespace {

using namespace shoal;

/// Boids with a window that draws nothing, so that a frame is its tick and whatever the debugger adds.
struct Watched {
    Watched(int fish, float side, std::optional<bool> debugger_open) {
        app.add_plugin(boids::Setup{.count = fish, .flock = {.wall_scale = side}});
        app.add_plugin(RenderPlugin{*Window::open({.offscreen = true})});
        for (const std::string_view group : {groups::initialization, groups::presentation})
            app.schedule().set_enabled(group, false);
        if (debugger_open) app.add_plugin(DebuggerPlugin{.open = *debugger_open});
        app.after_each_tick([this](double seconds) { in_ticks += seconds; });
    }

    void run(int frames) {
        in_frames += seconds_for([&] {
            for (int frame = 0; frame < frames; ++frame) app.frame(1.0 / 60);
        });
    }

    double outside_ticks() const { return in_frames - in_ticks; }

    App app;
    double in_ticks = 0;
    double in_frames = 0;
};

/// Two runs differ by more than 1% through noise alone. So this compares the time outside their ticks, where the
/// snapshots and the bookkeeping are, and adds what the timeline's spans cost inside them.
void measure_hidden(int fish, float side, int frames) {
    Watched bare(fish, side, std::nullopt);
    Watched hidden(fish, side, false);
    Timeline& timeline = hidden.app.world().jobs().timeline();
    int traced_turns = 0;
    constexpr int turns = 30;
    for (int turn = 0; turn < turns; ++turn) {
        bare.run(frames / turns);
        hidden.run(frames / turns);
        traced_turns += timeline.listening() ? 1 : 0;
    }
    const double ticking = hidden.in_ticks;
    const double outside = hidden.outside_ticks() - bare.outside_ticks();

    double spans = 0;
    timeline.listen([&](const Span& /*span*/) { ++spans; });
    hidden.run(20);
    const double spans_a_frame = spans / 20;
    const double a_span = seconds_for([&] {
                              for (int i = 0; i < 10'000; ++i) const Activity activity(timeline, "flock.steer");
                          }) /
                          10'000;
    const double inside = a_span * spans_a_frame * frames * traced_turns / turns;
    fmt::print(
        "hidden, {:>6} fish, {:>6} ticks of {:>7.3f} ms: adds {:.2f}% ({:.2f}% outside the ticks, {:.2f}% in spans)\n",
        fish, frames, 1000 * ticking / frames, 100 * (outside + inside) / ticking, 100 * outside / ticking,
        100 * inside / ticking);
}

void measure_open(int fish) {
    Watched open(fish, 100, true);
    open.app.set_paused(true);
    open.run(5);
    open.in_frames = 0;
    open.run(200);
    fmt::print("open, {:>8} entities: building its panels takes {:.3f} ms a frame\n", fish, open.in_frames / 0.2);
}

}  // namespace

void measure_debugger() {
    fmt::print("\nThe debugger\n");
    measure_hidden(100, 5, 120'000);
    measure_hidden(10'000, 23, 6000);
    measure_hidden(100'000, 50, 1200);
    for (const int fish : {100, 1'000'000}) measure_open(fish);
}

}  // namespace bench
