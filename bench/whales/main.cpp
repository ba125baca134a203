// bench_whales: the Whales figures of docs/performance.md.

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "boids/boids.hpp"
#include "whales/whales.hpp"

namespace {

using namespace shoal;

constexpr int fish = 100'000;
/// Long enough for the first nets to be blown, and then for a whole hunt.
constexpr int settling_ticks = 600;
constexpr int timed_ticks = 1200;
constexpr int turn_ticks = 50;

struct Entrant {
    explicit Entrant(int threads) : app({.threads = threads}) {}

    void settle() {
        for (int tick = 0; tick < settling_ticks; ++tick) app.tick();
    }

    void take_turn() {
        for (int tick = 0; tick < turn_ticks; ++tick) {
            const auto start = std::chrono::steady_clock::now();
            app.tick();
            ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() /
                  timed_ticks;
            neighbors += neighbors_now() / timed_ticks;
            bubbles += static_cast<double>(app.world().query<const whales::Puff>().count()) / timed_ticks;
        }
    }

    double neighbors_now() const { return static_cast<double>(app.world().singleton<FlockStats>().neighbors) / fish; }

    App app;
    /// Means of the timed ticks.
    double ms = 0;
    double neighbors = 0;
    double bubbles = 0;
};

/// The cube in which plain boids with the herrings' rules have so many neighbours.
FlockSettings matched(FlockSettings rules, double neighbors) {
    rules.wall_scale = 58;
    for (int attempt = 0; attempt < 2; ++attempt) {
        Entrant trial(2);
        trial.app.add_plugin(boids::Setup{.count = fish, .flock = rules});
        trial.settle();
        rules.wall_scale *= static_cast<float>(std::cbrt(trial.neighbors_now() / neighbors));
    }
    return rules;
}

void race(int threads, std::optional<FlockSettings>& plain_rules) {
    Entrant game(threads);
    game.app.add_plugin(whales::Plugin{});
    const Status added =
        Scene::parse(whales::scene_text(), "whales.toml")
            ->add_to(game.app, {.settings = {{"whales.fish", std::to_string(fish)}, {"whales.bots", "8"}}});
    SHOAL_REQUIRE(added, added.error().message);
    game.settle();
    if (!plain_rules) plain_rules = matched(game.app.world().singleton<FlockSettings>(), game.neighbors_now());
    Entrant plain(threads);
    plain.app.add_plugin(boids::Setup{.count = fish, .flock = *plain_rules});
    plain.settle();

    for (int done = 0; done < timed_ticks; done += turn_ticks) {
        plain.take_turn();
        game.take_turn();
    }
    fmt::print("{} thread(s)\n  Plain boids {:6.2f} ms, {:.2f} neighbours\n", threads, plain.ms, plain.neighbors);
    fmt::print(
        "  Whales      {:6.2f} ms, {:.2f} neighbours: {:.2f}x the cost; {:.0f} columns of bubbles, {} caught, hash "
        "{:016x}\n ",
        game.ms, game.neighbors, game.ms / plain.ms, game.bubbles, game.app.world().singleton<whales::Round>().caught,
        game.app.world().state_hash());
    for (const SystemReport& system : game.app.schedule().report()) {
        const double ms =
            std::chrono::duration<double, std::milli>(system.total_time).count() / (settling_ticks + timed_ticks);
        if (ms > 0.05) fmt::print(" {} {:.2f}", system.name, ms);
    }
    fmt::print("\n");
}

}  // namespace

int main() {
    fmt::print("{} fish and 8 whales, the mean of {} ticks after {}, {}\n", fish, timed_ticks, settling_ticks,
               SimdTarget().name());
    std::optional<FlockSettings> plain_rules;
    for (const int threads : {1, 2}) race(threads, plain_rules);
}
