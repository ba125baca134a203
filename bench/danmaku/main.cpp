// bench_danmaku: the Danmaku figures of docs/performance.md.

#include <shoal/scene/scene.hpp>

#include <fmt/core.h>

#include <bit>
#include <chrono>
#include <deque>

#include "danmaku/danmaku.hpp"
#include "heap_field.hpp"
#include "percentile.hpp"
#include "support/allocations.hpp"

namespace bench {
namespace {

using namespace shoal;

constexpr int bullets = 1'000'000;
constexpr int turn_ticks = 30;
/// A bullet lives for 12 turns. So all the first ones have been replaced before the timing starts.
constexpr int settling_turns = 16;
constexpr int timed_turns = 10;

/// The hash of one bullet's place. A sum of such hashes does not depend on the bullets' order.
std::uint64_t digest_of(vec2 place) { return Hasher().add(std::bit_cast<std::uint64_t>(place)).value(); }

struct Stopwatch {
    std::vector<double> tick_ms;
    std::size_t allocations = 0;

    void time(FunctionRef<void()> tick) {
        const std::size_t before = support::allocation_count();
        const auto start = std::chrono::steady_clock::now();
        tick();
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        allocations += support::allocation_count() - before;
        tick_ms.push_back(taken.count());
    }

    void print(std::string_view name, double baseline_ms, const danmaku::Player& player) {
        const double median_ms = median(tick_ms);
        fmt::print("  {:<30} {:6.2f} ms a tick (p99 {:6.2f}) {:5.1f}x {:8} allocations, {} grazes, {} hits\n", name,
                   median_ms, percentile(tick_ms, 99), baseline_ms / median_ms, allocations, player.grazes,
                   player.hits);
    }
};

struct StressRun {
    StressRun(int threads, bool pooled)
        : name(fmt::format("Shoal, {}, {} thread(s)", pooled ? "pooled" : "unpooled", threads)),
          app({.threads = threads}) {
        app.add_plugin(danmaku::Plugin{});
        const Result<Scene> scene = Scene::parse(danmaku::scene_text(), "danmaku.toml");
        const SceneOptions options{
            .settings = {{"danmaku.stress", std::to_string(bullets)}, {"danmaku.pooled", pooled ? "true" : "false"}}};
        SHOAL_REQUIRE(scene && scene->add_to(app, options), "the built-in scene does not load");
    }

    const danmaku::Player& player() const { return app.world().singleton<danmaku::Player>(); }

    std::uint64_t digest() const {
        std::uint64_t sum = 0;
        app.world().query<const Position, With<danmaku::Bullet>>().each(
            [&](const Position& position) { sum += digest_of(position.value); });
        return sum;
    }

    std::string name;
    App app;
    Stopwatch watch;
};

void race_stress_runs() {
    std::deque<StressRun> runs;
    for (const bool pooled : {true, false}) {
        for (const int threads : {1, 2}) runs.emplace_back(threads, pooled);
    }
    HeapField heap(runs.front().app.world());
    Stopwatch heap_watch;
    double fresh_heap_ms = 0;

    // The contestants take turns, so that a slow spell of the machine falls on all of them.
    for (int turn = 0; turn < settling_turns + timed_turns; ++turn) {
        std::array<vec2, turn_ticks> ship_path{};
        for (StressRun& run : runs) {
            if (turn == settling_turns) run.watch = {};
            for (vec2& ship : ship_path) {
                run.watch.time([&] { run.app.tick(); });
                ship = run.player().place;
            }
        }
        if (turn == settling_turns) heap_watch = {};
        for (const vec2 ship : ship_path) heap_watch.time([&] { heap.tick(ship); });
        if (turn == 0) fresh_heap_ms = percentile(heap_watch.tick_ms, 0);
    }

    std::uint64_t digest = 0;
    for (const auto& actor : heap.actors()) digest += digest_of(actor->place());
    const double baseline_ms = median(heap_watch.tick_ms);
    fmt::print("1,000,000 bullets, the median of {} ticks after {}, {}\n", timed_turns * turn_ticks,
               settling_turns * turn_ticks, SimdTarget().name());
    heap_watch.print("Heap objects, 1 thread", baseline_ms, heap.player());
    for (StressRun& run : runs) {
        run.watch.print(run.name, baseline_ms, run.player());
        SHOAL_REQUIRE(run.digest() == digest, "the bullets of '", run.name, "' are not those of the baseline");
    }
    fmt::print("  The heap objects' best early tick, while they still lie in order: {:.2f} ms\n", fresh_heap_ms);
}

}  // namespace
}  // namespace bench

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        fmt::print(stderr, "bench_danmaku: it takes no arguments\n");
        return 2;
    }
    bench::race_stress_runs();
}
