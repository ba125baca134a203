// The environment's steps a second, and how long its scripted policies live.

#include <shoal/hexworld.hpp>

#include <fmt/core.h>

#include <chrono>

#include "other_build.hpp"
#include "parts.hpp"
#include "percentile.hpp"

namespace {

using namespace shoal;

using Policy = AgentAction (*)(const AgentSenses&, Random&);

AgentEnvironment::Results think_and_step(AgentEnvironment& environment, Policy policy, Random& random) {
    std::vector<AgentAction> actions(environment.size());
    for (std::size_t i = 0; i < actions.size(); ++i) actions[i] = policy(environment.senses(i), random);
    return environment.step(actions);
}

/// Agent steps a second over the first 1,000 steps, in which the ponds are drying. It counts the policy's time, and
/// that of new episodes.
double steps_a_second(JobSystem& jobs, int chunks, std::size_t worlds) {
    AgentEnvironment environment = *AgentEnvironment::create(jobs, AgentTask::find_water(chunks), worlds);
    Random random;
    constexpr int steps = 1000;
    const std::size_t runs = 1 + 32 / worlds;
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t run = 0; run < runs; ++run) {
        environment.reset(run * worlds);
        for (int step = 0; step < steps; ++step) think_and_step(environment, seek_water, random);
    }
    return static_cast<double>(runs * worlds * steps) /
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void print_lives(JobSystem& jobs, std::string_view name, Policy policy) {
    constexpr std::size_t seeds = 20;
    AgentEnvironment environment = *AgentEnvironment::create(jobs, AgentTask::find_water(), seeds);
    Random random;
    std::vector<float> lives(seeds);
    for (std::vector<bool> is_over(seeds); std::ranges::count(is_over, false) > 0;) {
        const AgentEnvironment::Results results = think_and_step(environment, policy, random);
        for (std::size_t i = 0; i < seeds; ++i) {
            lives[i] += is_over[i] ? 0 : results.rewards[i];
            is_over[i] = is_over[i] || results.terminated[i] + results.truncated[i] != 0;
        }
    }
    float sum = 0;
    for (const float life : lives) sum += life;
    fmt::print("{} lives {:.0f} s on average over {} seeds, from {:.0f} to {:.0f}\n", name, sum / seeds, seeds,
               std::ranges::min(lives), std::ranges::max(lives));
}

}  // namespace

void time_agents() {
    JobSystem jobs({.threads = 2});
    fmt::print("Agent steps a second on two threads\n{:>8}{:>12}{:>14}\n", "worlds", "1 chunk", "2 x 2 chunks");
    for (const std::size_t worlds : {1, 4, 16, 64, 256, 1024})
        fmt::print("{:>8}{:>12.0f}{:>14.0f}\n", worlds, steps_a_second(jobs, 1, worlds),
                   steps_a_second(jobs, 2, worlds));
    print_lives(jobs, "The seeker", seek_water);
    print_lives(jobs, "A random agent", act_at_random);
}

bool time_agents_against(const std::string& program) {
    constexpr std::size_t worlds = 256;
    constexpr int rounds = 3;
    JobSystem jobs({.threads = 2});
    fmt::print("Agent steps a second in {} worlds of 2 x 2 chunks, on two threads\n{:>12}{:>12}\n", worlds,
               "that build", "this one");
    std::vector<double> ratios;
    for (int round = 0; round < rounds; ++round) {
        const Result<double> theirs = steps_a_second_of(program, worlds);
        if (!theirs) {
            fmt::print(stderr, "bench_hexworld: {}\n", theirs.error().message);
            return false;
        }
        // Several runs together last about as long as one of 1.0, and so meet as much of the machine's noise.
        constexpr int runs = 4;
        double seconds_a_step = 0;
        for (int run = 0; run < runs; ++run) seconds_a_step += 1 / steps_a_second(jobs, 2, worlds) / runs;
        ratios.push_back(1 / seconds_a_step / *theirs);
        fmt::print("{:>12.0f}{:>12.0f}{:>8.2f}x\n", *theirs, 1 / seconds_a_step, ratios.back());
    }
    fmt::print("The median is {:.2f}x\n", bench::median(ratios));
    return true;
}
