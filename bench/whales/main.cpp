// bench_whales: the Whales figures of docs/performance.md.

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "boids/boids.hpp"
#include "percentile.hpp"
#include "whales/whales.hpp"

namespace {

using namespace shoal;

constexpr int fish = 100'000;
/// The warm-up is long enough for the first nets to be blown, and the timed ticks for a whole hunt.
constexpr int settling_ticks = 600;
constexpr int timed_ticks = 1200;
constexpr int turn_ticks = 20;

struct Entrant {
    explicit Entrant(int threads) : app({.threads = threads}) {}

    void settle() {
        for (int tick = 0; tick < settling_ticks; ++tick) app.tick();
    }

    void take_turn() {
        for (int tick = 0; tick < turn_ticks; ++tick) {
            const auto start = std::chrono::steady_clock::now();
            app.tick();
            times.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
            neighbors += neighbors_now() / timed_ticks;
            bubbles += static_cast<double>(app.world().query<const whales::Puff>().count()) / timed_ticks;
        }
    }

    double median_ms() const { return bench::median(times); }

    double neighbors_now() const { return static_cast<double>(app.world().singleton<FlockStats>().neighbors) / fish; }

    App app;
    std::vector<double> times;
    /// The mean counts over the timed ticks.
    double neighbors = 0;
    double bubbles = 0;
};

void add_game(App& app) {
    app.add_plugin(whales::Plugin{});
    const std::vector<Assignment> settings{{"whales.fish", std::to_string(fish)}, {"whales.bots", "8"}};
    Scene::parse(whales::scene_text(), "whales.toml")->add_to(app, {.settings = settings}).require();
}

/// The herrings' rules, with the cube in which plain boids have as many neighbours as the herrings do.
FlockSettings matched_rules() {
    const auto neighbors_of = [](Entrant& entrant) {
        entrant.settle();
        for (int done = 0; done < timed_ticks; done += turn_ticks) entrant.take_turn();
        return entrant.neighbors;
    };
    Entrant game(2);
    add_game(game.app);
    const double wanted = neighbors_of(game);
    FlockSettings rules = game.app.world().singleton<FlockSettings>();
    // Boids gather, so their neighbours fall more slowly than their density. Each trial corrects the power.
    rules.wall_scale = 62;
    double power = 2;
    double last_scale = 0;
    double last_count = 0;
    for (int attempt = 0; attempt < 3; ++attempt) {
        Entrant trial(2);
        trial.app.add_plugin(boids::Setup{.count = fish, .flock = rules});
        const double count = neighbors_of(trial);
        if (attempt > 0) power = std::max(std::log(last_count / count) / std::log(rules.wall_scale / last_scale), 0.3);
        last_scale = rules.wall_scale;
        last_count = count;
        rules.wall_scale *= static_cast<float>(std::pow(count / wanted, 1 / power));
    }
    return rules;
}

void race(int threads, const FlockSettings& plain_rules) {
    Entrant game(threads);
    add_game(game.app);
    game.settle();
    Entrant plain(threads);
    plain.app.add_plugin(boids::Setup{.count = fish, .flock = plain_rules});
    plain.settle();

    for (int done = 0; done < timed_ticks; done += turn_ticks) {
        plain.take_turn();
        game.take_turn();
    }
    fmt::print("{} thread(s)\n  Plain boids {:6.2f} ms, {:.2f} neighbours\n", threads, plain.median_ms(),
               plain.neighbors);
    fmt::print(
        "  Whales      {:6.2f} ms, {:.2f} neighbours: {:.2f}x the cost; {:.0f} columns of bubbles, {} caught, hash "
        "{:016x}\n ",
        game.median_ms(), game.neighbors, game.median_ms() / plain.median_ms(), game.bubbles,
        game.app.world().singleton<whales::Round>().caught, game.app.world().state_hash());
    for (const SystemReport& system : game.app.schedule().report()) {
        const double ms =
            std::chrono::duration<double, std::milli>(system.total_time).count() / (settling_ticks + timed_ticks);
        if (ms > 0.05) fmt::print(" {} {:.2f}", system.name, ms);
    }
    fmt::print("\n");
}

}  // namespace

int main() {
    fmt::print("{} fish and 8 whales, the median of {} ticks after {}, {}\n", fish, timed_ticks, settling_ticks,
               SimdTarget().name());
    const FlockSettings plain_rules = matched_rules();
    for (const int threads : {1, 2}) race(threads, plain_rules);
}
