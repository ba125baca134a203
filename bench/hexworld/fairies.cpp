// Shoal's fairies against the plain reference of the tests, on a world in which every section is awake.

#include <shoal/hexworld.hpp>
#include <shoal/math.hpp>

#include <fmt/core.h>

#include <chrono>

#include "hexworld/plain_fairies.hpp"
#include "parts.hpp"
#include "percentile.hpp"

namespace {

using namespace shoal;

/// A world of about as many chunks as the default fairy radius takes in.
constexpr HexGrid fairy_grid{{6, 6}};
constexpr Viewpoint whole_world{.observer = {8, false, 8}};
constexpr int fairy_turns = 21;

/// Gives every section a bed of soil and stone, a choppy lake, and damp air with drops in it, at uneven temperatures.
void fill_storeys(NewChunk& chunk) {
    using enum BlockKind;
    Random random(1, chunk.corner().z << 12 | chunk.corner().x);
    for (int i = 0; i < 16 * 16 * 256; ++i) {
        const int y = i % 16;
        const BlockKind kind = y < 2 ? stone : y < 4 ? soil : y < 9 ? water : random.below(50) == 0 ? rain : air;
        Block block = chunk.kinds().block(kind).with_celsius(random.uniform(-2, 45));
        if (y == 8 || kind == air) block = block.with_amount(static_cast<int>(random.below(y == 8 ? 256 : 24)));
        chunk.set({i / 256 % 16, i % 256, i / 4096}, block);
    }
}

template <class F>
double seconds_of(const F& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Variant {
    Variant(int threads, SimdTarget target, Generator generator = {.name = "storeys", .fill = fill_storeys})
        : jobs({.threads = threads}),
          simd(target),
          world(*HexWorld::open(jobs, {.grid = fairy_grid, .generator = std::move(generator)})) {
        step(Nature::still());
    }

    double step(const Nature& nature) {
        return seconds_of([&] { fairies.step(world, {&whole_world, 1}, nature, simd); });
    }

    JobSystem jobs;
    SimdTarget simd;
    HexWorld world;
    Fairies fairies;
};

struct Comparison {
    std::string_view name;
    std::vector<int Nature::*> periods;
    /// How many times these fairies visit each block in a step.
    int visits;
};

/// Times the reference and each variant, which take the same steps in turn. Returns whether all end with the same
/// blocks.
bool run_comparison(const Comparison& comparison, const std::vector<SimdTarget>& targets) {
    Nature nature = Nature::still();
    for (int Nature::* const period : comparison.periods) nature.*period = 1;
    std::vector<std::unique_ptr<Variant>> variants;
    variants.push_back(std::make_unique<Variant>(2, targets[0]));
    for (const SimdTarget simd : targets) variants.push_back(std::make_unique<Variant>(1, simd));
    plain::Land land(variants[0]->world);

    std::vector<std::vector<double>> times(variants.size() + 1);
    for (int turn = 0; turn < fairy_turns; ++turn) {
        times.back().push_back(seconds_of([&] { plain::step(land, nature); }));
        for (std::size_t i = 0; i < variants.size(); ++i) {
            variants[i]->fairies.wake();
            times[i].push_back(variants[i]->step(nature));
        }
    }
    const auto rate = [&](std::size_t i) {
        return static_cast<double>(land.blocks.size()) * comparison.visits / bench::median(times[i]) * 1e-6;
    };
    // Steps differ in their work, so each is held against the same step.
    const auto lead = [&](std::size_t fast, std::size_t slow) {
        std::vector<double> ratios(fairy_turns);
        std::ranges::transform(times[slow], times[fast], ratios.begin(), std::divides());
        return bench::median(ratios);
    };
    fmt::print("{:<16}{:>10.0f}", comparison.name, rate(variants.size()));
    for (std::size_t i = 1; i < variants.size(); ++i)
        fmt::print("{:>8.0f} {:>5.1f}x", rate(i), lead(i, variants.size()));
    fmt::print("{:>12.2f}x\n", lead(0, 1));
    return std::ranges::none_of(
        variants, [&](const auto& variant) { return plain::difference(land, variant->world).has_value(); });
}

/// Times a step at the default rates: with every section awake, in the landscape, and once that has settled.
void time_settled() {
    const auto mean_step = [](Variant& variant, const Nature& nature, bool wakes) {
        constexpr int steps = 192;
        double seconds = 0;
        for (int step = 0; step < steps; ++step) {
            if (wakes) variant.fairies.wake();
            seconds += variant.step(nature);
        }
        return seconds / steps * 1e6;
    };
    Variant active(1, {});
    const double busy = mean_step(active, {}, true);
    Variant land(1, {}, Generator::landscape());
    const double usual = (mean_step(land, {}, false), mean_step(land, {}, false));
    const Nature calm{.sun = 0, .night = 0, .evaporation = 0};
    while (land.fairies.stats().awake > 0 || land.world.age() % 192 != 0) land.step(calm);
    const double settled = mean_step(land, calm, false);
    fmt::print(
        "A step: {:.0f} us fully active; the landscape {:.0f} us, and {:.2f} us ({:.3f}%) once it has settled under a "
        "calm sky, after {} steps\n",
        busy, usual, settled, 100 * settled / busy, land.world.age());
}

}  // namespace

bool time_fairies() {
    std::vector<SimdTarget> targets = SimdTarget::available();
    targets.resize(std::min<std::size_t>(targets.size(), 2), targets[0]);
    fmt::print(
        "Millions of block visits a second on one thread, in {} x {} chunks: the median of {} steps\n{:<16}{:>10}",
        fairy_grid.chunks.x, fairy_grid.chunks.y, fairy_turns, "", "reference");
    for (const SimdTarget simd : targets) fmt::print("{:>15}", simd.name());
    fmt::print("{:>13}\n", "two threads");
    const Comparison comparisons[] = {
        {"heat", {&Nature::heat_every}, 1},
        {"rise", {&Nature::rise_every}, 1},
        {"mix", {&Nature::mix_every}, 6},
        {"condense", {&Nature::condense_every}, 1},
        {"fall", {&Nature::fall_every}, 1},
        {"spread", {&Nature::spread_every}, 1},
        {"level", {&Nature::level_every}, 1},
        {"heat and water",
         {&Nature::heat_every, &Nature::rise_every, &Nature::mix_every, &Nature::condense_every, &Nature::fall_every,
          &Nature::spread_every, &Nature::level_every},
         12}};
    bool are_same = true;
    for (const Comparison& comparison : comparisons) are_same = run_comparison(comparison, targets) && are_same;
    if (!are_same) fmt::print("The fairies and the reference DIFFER\n");
    time_settled();
    return are_same;
}
