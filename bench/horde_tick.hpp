#pragma once

#include <fmt/core.h>

#include <chrono>

#include "horde/horde.hpp"
#include "percentile.hpp"

namespace bench {

/// The median time of `work`, with `prepare` run untimed before each.
inline double median_ms(int runs, shoal::FunctionRef<void()> prepare, shoal::FunctionRef<void()> work) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        prepare();
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return median(times);
}

/// Prints times as shares of a tick of Horde at its defaults, which it measures first.
class AgainstHorde {
public:
    AgainstHorde() {
        shoal::App horde({.threads = 1});
        horde.add_plugin(horde::Plugin{});
        horde::start(horde).require();
        for (int tick = 0; tick < 720; ++tick) horde.tick();
        tick_ = median_ms(900, [] {}, [&] { horde.tick(); });
        print("A tick of Horde, on one thread", tick_);
    }

    void print(std::string_view what, double ms) const {
        fmt::print("{:<52}{:7.3f} ms {:6.3f} of that tick\n", what, ms, ms / tick_);
    }

private:
    double tick_ = 0;
};

}  // namespace bench
