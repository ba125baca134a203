#include "screen.hpp"

#include <shoal/debugger.hpp>
#include <shoal/flock.hpp>

#include <fmt/core.h>

namespace tool {
namespace {

using namespace shoal;

/// Singleton: a running mean, in seconds.
struct TickTime {
    static constexpr bool shoal_transient = true;

    double recent = 0;
};

void print_tick_time(const Time& time, const TickTime& took, const SimdTarget& simd, JobSystem& jobs, Canvas& canvas) {
    const int threads = jobs.thread_count();
    canvas.print(fmt::format("tick {}: {:.2f} ms ({} thread{}, {})", time.tick, 1000 * took.recent, threads,
                             threads == 1 ? "" : "s", simd.name()));
}

/// For the first seconds only.
void print_controls(const Time& time, Canvas& canvas) {
    if (time.elapsed() < 8) canvas.print("drag or arrows: orbit    wheel: zoom    F1: debugger    Esc: quit");
}

class DrawCubes {
public:
    void create(World& world) { cube_ = world.singleton<Canvas>().add_mesh(Mesh::cube({0.85F, 0.55F, 0.35F})); }

    /// A parent with no size of its own is only a pivot.
    void update(Query<const LocalToWorld, Without<Boid, Children>> things,
                Query<const LocalToWorld, With<Children, Scale>, Without<Boid>> parents, Canvas& canvas) const {
        const auto draw = [&](std::span<const LocalToWorld> matrices) { canvas.draw(cube_, matrices); };
        things.each_chunk(draw);
        parents.each_chunk(draw);
    }

private:
    MeshId cube_{};
};

}  // namespace

Result<bool> open_screen(App& app, const ScreenOptions& options, FunctionRef<void()> add_views) {
    Result<Window> window = Window::open({options.title, options.width, options.height, options.offscreen});
    if (!window) return Error{window.error().message + ". To run without graphics, use --headless and no --screenshot"};
    const bool visible = window->on_screen();
    const auto* const set_by_scene = app.world().try_singleton<const OrbitCamera>();
    const std::optional<OrbitCamera> camera = set_by_scene ? std::optional(*set_by_scene) : std::nullopt;
    app.add_plugin(RenderPlugin{std::move(*window)});
    if (visible || options.debugger_open) app.add_plugin(DebuggerPlugin{.open = options.debugger_open});
    app.add_system("shoal.cubes", DrawCubes{}).in(groups::presentation);
    add_views();
    if (camera) app.world().set_singleton(*camera);

    app.after_each_tick([&took = app.world().set_singleton(TickTime{})](double seconds) {
        took.recent += (seconds - took.recent) * (took.recent == 0 ? 1 : 0.05);
    });
    app.add_system("shoal.tick_time", print_tick_time).in(groups::presentation).last().before("render.frame_time");
    if (visible)
        app.add_system("shoal.controls", print_controls).in(groups::presentation).last().before("render.present");
    return visible;
}

bool debugger_is_open(const App& app) {
    const auto* const debugger = app.world().try_singleton<Debugger>();
    return debugger && debugger->open;
}

Status save_screenshot(App& app, std::string_view path) {
    // The debugger's panels take two frames to find their sizes.
    for (int frame = debugger_is_open(app) ? 2 : 0; frame > 0; --frame) app.present();
    app.present();
    return app.world().singleton<Window>().capture().save_png(path);
}

}  // namespace tool
