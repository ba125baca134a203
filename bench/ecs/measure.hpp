#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

namespace bench {

/// Adds up the time of the steps that count. What a round does outside them is preparation.
class Stopwatch {
public:
    template <class F>
    void time(F&& step) {
        const auto start = std::chrono::steady_clock::now();
        step();
        benchmark::ClobberMemory();
        seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    double seconds() const { return seconds_; }

private:
    double seconds_ = 0;
};

/// One cell of the table.
struct Cell {
    std::string workload;
    std::string entrant;
    /// What the figure counts, such as "ns".
    std::string unit;
};

/// Registers a benchmark whose figure is the result of `measure`.
void add_cell(const Cell& cell, std::function<double(benchmark::State&)> measure, int rounds = 1);

/// Runs `round(stopwatch)` once to warm up and then once for each iteration. Returns the mean time of a round.
template <class F>
double seconds_a_round(benchmark::State& state, F&& round) {
    Stopwatch warm_up;
    round(warm_up);
    double total = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        Stopwatch stopwatch;
        round(stopwatch);
        state.SetIterationTime(stopwatch.seconds());
        total += stopwatch.seconds();
    }
    return total / static_cast<double>(state.iterations());
}

/// Stops the program if an entrant has not done the work.
inline void require(bool condition, const char* what) {
    if (condition) return;
    std::fprintf(stderr, "bench_ecs: %s\n", what);
    std::abort();
}

/// Adds the cell for compiling one file, with `include` on the path.
void add_compile_time(const std::string& entrant, const std::string& file, const std::string& include);

/// The memory that the process has touched and not given back, in bytes.
double resident_bytes();

void add_shoal();
void add_vector();
void add_flecs();
void add_entt();
void add_features();

}  // namespace bench
