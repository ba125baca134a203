// bench_horde: the Horde figures of docs/performance.md.

#include <shoal/simd.hpp>

#include <fmt/core.h>

#include <chrono>
#include <map>

#include "horde/horde.hpp"
#include "horde/waves.hpp"
#include "percentile.hpp"

namespace {

using namespace shoal;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int enemies = 10'000;
/// The warm-up lasts until the horde has reached the gates, and the timed ticks until it is in the yard.
constexpr int settling_ticks = 720;
constexpr int timed_ticks = 900;

void fight(int threads) {
    App app({.threads = threads});
    app.add_plugin(horde::Plugin{});
    app.world().singleton<horde::Rules>() = {.enemies = enemies, .wave = horde::full_wave};
    horde::start(app).require();
    for (int tick = 0; tick < settling_ticks; ++tick) app.tick();

    const auto& siege = app.world().singleton<horde::Siege>();
    const horde::Siege before = siege;
    std::map<std::string, Milliseconds> settling;
    for (const SystemReport& system : app.schedule().report()) settling[system.name] = system.total_time;
    std::vector<double> times;
    for (int tick = 0; tick < timed_ticks; ++tick) {
        const auto start = std::chrono::steady_clock::now();
        app.tick();
        times.push_back(Milliseconds(std::chrono::steady_clock::now() - start).count());
    }

    fmt::print("{} thread(s): median {:.2f} ms, p99 {:.2f}, longest {:.2f}; {:.0f}% of a 60 Hz tick\n", threads,
               bench::median(times), bench::percentile(times, 99), bench::percentile(times, 100),
               bench::median(times) * 6);
    fmt::print("  {} kills, {} blasts, {} defeats, {} still attacking, hash {:016x}\n ", siege.kills - before.kills,
               siege.blasts - before.blasts, siege.defeats, siege.attackers, app.world().state_hash());
    for (const SystemReport& system : app.schedule().report()) {
        const double ms = Milliseconds(system.total_time - settling[system.name]).count() / timed_ticks;
        if (ms > 0.05) fmt::print(" {} {:.2f}", system.name, ms);
    }
    fmt::print("\n");
}

}  // namespace

int main() {
    fmt::print("{} enemies that all charge, and 4 players, for {} ticks after {}, {}\n", enemies, timed_ticks,
               settling_ticks, SimdTarget().name());
    for (const int threads : {1, 2}) fight(threads);
}
