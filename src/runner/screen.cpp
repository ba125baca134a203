#include "runner/screen.hpp"

#include <shoal/debugger.hpp>

#include <fmt/core.h>

#include <set>

#include "runner/process/messages.hpp"

namespace shoal::detail::runner {
namespace {

/// Singleton: a moving average of the real time that a tick takes, in seconds.
struct TickTime {
    static constexpr bool shoal_transient = true;

    double recent = 0;
};

void print_costs(const Time& time, const TickTime& took, const SimdTarget& simd, const RenderStats& stats,
                 JobSystem& jobs, Canvas& canvas) {
    const int threads = jobs.thread_count();
    canvas.print(fmt::format("tick {}: {:.2f} ms ({} thread{}, {})", time.tick, 1000 * took.recent, threads,
                             threads == 1 ? "" : "s", simd.name()));
    if (stats.draws == 0) return;
    canvas.print(fmt::format("{} {}, {} draw{}", stats.seen > 0 ? stats.seen : stats.triangles,
                             stats.seen > 0 ? "in view" : "triangles", stats.draws, stats.draws == 1 ? "" : "s"));
}

void print_controls(const Camera& camera, const Input& input, Canvas& canvas) {
    // A game that has taken Escape for a menu tells of its controls itself.
    if (input.controls_of("quit").empty()) return;
    canvas.print(fmt::format("{}F1: debugger    Esc: quit", camera.control == CameraControl::none ? ""
                                                            : camera.control == CameraControl::fly
                                                                ? "drag or arrows: turn    W A S D Q E: fly    "
                                                                : "drag or arrows: orbit    wheel: zoom    "));
}

/// A system that prints each of the renderer's problems once.
class ReportProblems {
public:
    void update(const RenderStats& stats) {
        for (const std::string& problem : stats.problems) {
            if (reported_.insert(problem).second) print_message(problem);
        }
    }

private:
    std::set<std::string> reported_;
};

/// The bounding box of all entities that have a Look, in every pose of their clips.
Bounds bounds_of_looks(const World& world) {
    Bounds all;
    world.query<const Look, const LocalToWorld>().each_chunk(
        [&](const Look& look, std::span<const LocalToWorld> matrices) {
            const Result<const Model*> model = world.singleton<Assets>().model(look.model);
            if (!model) return;
            Bounds own = (*model)->mesh.bounds();
            for (const Clip& clip : (*model)->clips) {
                own.include(clip.bounds.low);
                own.include(clip.bounds.high);
            }
            for (const LocalToWorld& matrix : matrices) {
                for (int corner = 0; corner < 8; ++corner) {
                    const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
                    all.include(matrix.value * vec4(glm::mix(own.low, own.high, is_high), 1));
                }
            }
        });
    return all;
}

template <class T>
std::optional<T> singleton_if_any(const World& world) {
    return world.has_singleton<T>() ? std::optional(world.singleton<T>()) : std::nullopt;
}

}  // namespace

Result<bool> open_screen(App& app, const ScreenOptions& options, FunctionRef<void()> add_views) {
    Result<Window> window = Window::open({.title = options.title,
                                          .width = options.width,
                                          .height = options.height,
                                          .offscreen = options.offscreen,
                                          .handles_signals = false,
                                          .opengl_es = options.opengl_es});
    if (!window) return Error{window.error().message + ". To run without graphics, use --headless and no --screenshot"};
    const bool visible = window->on_screen();
    World& world = app.world();
    const std::optional scenes_camera = singleton_if_any<Camera>(world);
    const std::optional scenes_environment = singleton_if_any<Environment>(world);
    app.add_plugin(RenderPlugin{std::move(*window)});
    if (visible || options.debugger_open) app.add_plugin(DebuggerPlugin{.open = options.debugger_open});
    Bounds bounds = scenes_camera ? Bounds() : bounds_of_looks(world);
    if (options.add_placeholders) options.add_placeholders(app, bounds);
    if (!scenes_camera) world.singleton<Camera>().fit(bounds);
    add_views();
    if (scenes_camera) world.set_singleton(*scenes_camera);
    if (scenes_environment) world.set_singleton(*scenes_environment);

    app.after_each_tick([&took = world.set_singleton(TickTime{})](double seconds) {
        took.recent += (seconds - took.recent) * (took.recent == 0 ? 1 : 0.05);
    });
    if (!options.shows_stats) app.schedule().set_enabled("render.frame_time", false);
    if (options.shows_stats)
        app.add_system("shoal.costs", print_costs).in(groups::presentation).last().before("render.frame_time");
    const auto hint = [shown_for = 0.0](const Frame& frame, const Camera& camera, const Input& input,
                                        Canvas& canvas) mutable {
        shown_for += frame.dt;
        if (shown_for < 8) print_controls(camera, input, canvas);
    };
    if (visible) app.add_system("shoal.controls", hint).in(groups::presentation).last().before("render.present");
    app.add_system("shoal.problems", ReportProblems{}).in(groups::presentation).last().after("render.present");
    return visible;
}

void print_in_each_frame(App& app, std::string (*text)(const World& world)) {
    if (!app.world().has_singleton<Canvas>()) return;
    const auto print = [text](const World& world, Canvas& canvas) {
        if (const std::string line = text(world); !line.empty()) canvas.print(line);
    };
    app.add_system("shoal.status", print).in(groups::presentation);
}

bool debugger_is_open(const App& app) {
    const auto* const debugger = app.world().try_singleton<Debugger>();
    return debugger && debugger->open;
}

void present_unseen(App& app) {
    if (debugger_is_open(app)) return;
    World& world = app.world();
    // It counts as a frame of one tick, so that what lives by real time ages too.
    auto& frame = world.singleton<Frame>();
    const Frame before = std::exchange(
        frame, {.index = frame.index, .dt = world.singleton<const Time>().dt, .ticks = 1, .under_way = true});
    app.schedule().set_enabled("render.present", false);
    app.present();
    app.schedule().set_enabled("render.present", true);
    world.singleton<Canvas>().clear();
    frame = before;
}

void draw_screenshot(App& app) {
    if (QualityTier& tier = app.world().singleton<Quality>().tier; tier == QualityTier::automatic)
        tier = QualityTier::high;
    // The debugger's panels take two frames to find their sizes.
    for (int frame = debugger_is_open(app) ? 2 : 0; frame > 0; --frame) app.present();
    app.present();
}

Status save_screenshot(App& app, std::string_view path) {
    return app.world().singleton<Window>().capture().save_png(path);
}

std::vector<std::uint8_t> screenshot_pixels(App& app) { return app.world().singleton<Window>().capture().pixels; }

std::vector<Stat> render_stats(const World& world) {
    const auto* const stats = world.try_singleton<RenderStats>();
    if (!stats) return {};
    return {{"draws", stats->draws},
            {"triangles", stats->triangles},
            {"seen", stats->seen},
            {"casting", stats->casting},
            {"lights", stats->lights},
            {"particles", stats->particles},
            {"uploaded", stats->uploaded},
            {"batching_ms", stats->batching_ms},
            {"problems", std::uint64_t{stats->problems.size()}}};
}

}  // namespace shoal::detail::runner
