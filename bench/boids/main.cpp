// bench_boids [scale] [speed] [widths] [capacity]: the boids figures of docs/performance.md. No argument runs all.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "school.hpp"
#include "support/allocations.hpp"

namespace bench {
namespace {

using namespace shoal;

/// Scratch memory finds its size in the first ticks.
constexpr int settling_ticks = 3;

class ShoalSchool final : public School {
public:
    ShoalSchool(int count, float wall_scale, int threads, SimdTarget simd = {}) : app({.threads = threads}) {
        app.world().set_singleton(simd);
        app.add_plugin(boids::Setup{.count = count, .flock = {.wall_scale = wall_scale}});
    }

    void tick() override { app.tick(); }
    double mean_neighbors() const override { return boids::measure(app.world()).mean_neighbors; }
    std::vector<vec3> velocities() const override {
        std::vector<vec3> all;
        app.world().query<const Velocity>().each([&](const Velocity& velocity) { all.push_back(velocity.value); });
        return all;
    }

    App app;
};

struct Entrant {
    std::string name;
    School& school;
    double total_ms = 0;
    int ticks = 0;
    std::size_t steady_allocations = 0;

    double mean_ms() const { return total_ms / ticks; }

    void run(int count) {
        for (int i = 0; i < count; ++i) {
            const std::size_t allocations = support::allocation_count();
            const auto start = std::chrono::steady_clock::now();
            school.tick();
            total_ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
            if (ticks++ >= settling_ticks) steady_allocations += support::allocation_count() - allocations;
        }
    }
};

/// The entrants take turns, so that a slow spell of the machine falls on all of them.
void race(std::span<Entrant> entrants, int ticks) {
    constexpr int turn = 50;
    for (int done = 0; done < ticks; done += turn) {
        for (Entrant& entrant : entrants) entrant.run(std::min(turn, ticks - done));
    }
    for (const Entrant& entrant : entrants) {
        fmt::print("  {:<24} {:8.3f} ms a tick   {:5.1f} neighbours at the end   {} allocations", entrant.name,
                   entrant.mean_ms(), entrant.school.mean_neighbors(), entrant.steady_allocations);
        if (const auto* own = dynamic_cast<const ShoalSchool*>(&entrant.school)) {
            fmt::print("   hash {:016x}", own->app.world().state_hash());
        }
        fmt::print("\n");
    }
}

/// Makes the EnTT peer, and checks that it simulates the same thing. Null if EnTT is not installed.
std::unique_ptr<School> make_peer() {
#if HAVE_ENTT
    ShoalSchool own(100'000, 50, 1);
    const std::unique_ptr<School> trial = make_entt_school(own.app.world());
    std::unique_ptr<School> peer = make_entt_school(own.app.world());
    own.tick();
    trial->tick();
    const auto close = [](vec3 a, vec3 b) { return glm::distance(a, b) < 1e-4F; };
    SHOAL_REQUIRE(std::ranges::equal(own.velocities(), trial->velocities(), close), "the peer's first tick differs");
    return peer;
#else
    fmt::print("  (EnTT was not found, so there is no peer. Name its prefix in CMAKE_PREFIX_PATH.)\n");
    return nullptr;
#endif
}

void speed() {
    fmt::print("100,000 fish, wall_scale 50, 1,200 ticks, {}\n", SimdTarget().name());
    ShoalSchool one(100'000, 50, 1);
    ShoalSchool two(100'000, 50, 2);
    const std::unique_ptr<School> peer = make_peer();
    std::vector<Entrant> entrants{{"Shoal, 1 thread", one}, {"Shoal, 2 threads", two}};
    if (peer) entrants.push_back({"EnTT, scalar grid", *peer});
    race(entrants, 1200);
    if (peer) fmt::print("  one thread against the peer: {:.2f}x\n", entrants[2].mean_ms() / entrants[0].mean_ms());
    fmt::print("  two threads against one: {:.2f}x\n  on one thread:", entrants[0].mean_ms() / entrants[1].mean_ms());
    for (const SystemReport& system : one.app.schedule().report()) {
        fmt::print("  {} {:.3f} ms", system.name,
                   std::chrono::duration<double, std::milli>(system.total_time).count() / 1200);
    }
    fmt::print("\n");
}

void widths() {
    fmt::print("The same on one thread, by SIMD target\n");
    std::vector<std::unique_ptr<School>> schools;
    std::vector<Entrant> entrants;
    for (const SimdTarget simd : SimdTarget::available()) {
        entrants.push_back(
            {std::string(simd.name()), *schools.emplace_back(std::make_unique<ShoalSchool>(100'000, 50, 1, simd))});
    }
    const std::unique_ptr<School> peer = make_peer();
    if (peer) entrants.push_back({"EnTT, scalar grid", *peer});
    race(entrants, 1200);
    for (std::size_t i = 0; peer && i < schools.size(); ++i) {
        fmt::print("  {} against the peer: {:.2f}x\n", entrants[i].name,
                   entrants.back().mean_ms() / entrants[i].mean_ms());
    }
}

void scale() {
    for (const int threads : {1, 2}) {
        fmt::print("Ten times the fish at the same density, first 300 ticks, {} thread(s)\n", threads);
        ShoalSchool small(100'000, 50, threads);
        ShoalSchool large(1'000'000, 108, threads);
        Entrant entrants[] = {{"100,000", small}, {"1,000,000", large}};
        race(entrants, 300);
        fmt::print("  cost: {:.2f}x\n", entrants[1].mean_ms() / entrants[0].mean_ms());
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("  peak memory of the process so far, with both schools: {:.0f} MB\n",
               static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
}

/// The mean of 1,200 ticks, and the mean of the slowest 60 in a row.
std::pair<double, double> time_school(int count) {
    ShoalSchool school(count, 50 * std::cbrt(static_cast<float>(count) / 100'000), 0);
    Entrant entrant{"", school};
    double worst = 0;
    while (entrant.ticks < 1200) {
        const double before = entrant.total_ms;
        entrant.run(60);
        worst = std::max(worst, (entrant.total_ms - before) / 60);
    }
    return {entrant.mean_ms(), worst};
}

void capacity() {
    fmt::print("The most fish that hold 60 ticks in every second of 20, at that density, on {} cores\n",
               usable_cores());
    constexpr int step = 25'000;
    int fits = 0;
    int fails = 0;
    for (int count = 250'000; fails == 0 || fails - fits > step;) {
        const auto [mean, worst] = time_school(count);
        fmt::print("  {:>9} fish: {:6.2f} ms a tick, {:6.2f} in the slowest second\n", count, mean, worst);
        (worst <= 1000.0 / 60 ? fits : fails) = count;
        count = fails == 0 ? 2 * count : (fits + fails) / 2 / step * step;
    }
    fmt::print("  most: {}\n", fits);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    const std::string_view names[] = {"scale", "speed", "widths", "capacity"};
    void (*const parts[])() = {bench::scale, bench::speed, bench::widths, bench::capacity};
    std::setvbuf(stdout, nullptr, _IOLBF, 0);

    std::vector<std::string_view> wanted(argv + 1, argv + argc);
    if (wanted.empty()) wanted.assign(std::begin(names), std::end(names));
    for (const std::string_view name : wanted) {
        const auto* const found = std::ranges::find(names, name);
        if (found == std::end(names)) {
            fmt::print(stderr, "bench_boids: {}\n", shoal::unknown_name("part", name, names).message);
            return 2;
        }
        parts[found - names]();
    }
}
