// bench_learn find_water|collect WORLDS STEPS ACTIONS: the C++ half of bench/python/rates.py. It steps an environment
// on two threads, through the batches of floats in the file ACTIONS in turn, and prints its steps a second and the
// state hash of its last world.

#include <shoal/core/input_file.hpp>
#include <shoal/gym.hpp>
#include <shoal/hexworld.hpp>

#include <fmt/core.h>

#include <chrono>

int main(int count, char** arguments) {
    using namespace shoal;
    if (count != 5) {
        fmt::print(stderr, "bench_learn is for bench/python/rates.py, which scripts/python bench runs\n");
        return 2;
    }
    const auto type = std::make_shared<const EnvironmentType>(std::string_view(arguments[1]) == "find_water"
                                                                  ? *make_environment(AgentTask::find_water())
                                                                  : *shoal_catalog().environments.at(0).make({}));
    const std::size_t worlds = std::stoul(arguments[2]);
    const std::size_t steps = std::stoul(arguments[3]);
    const std::string actions = *read_file(arguments[4], std::size_t{1} << 30);
    const TypeInfo& action = type->actions.type().type;
    const std::size_t batch_bytes = worlds * action.size;

    JobSystem jobs({.threads = 2});
    VectorEnvironment environment = *VectorEnvironment::create(jobs, type, {.worlds = worlds});
    environment.reset(0).require();
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t step = 0; step < steps; ++step)
        environment.step(action, &actions[step * batch_bytes % actions.size()], worlds).require();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    fmt::print("{} {}\n", static_cast<double>(worlds * steps) / took.count(),
               environment.world(worlds - 1).state_hash());
}
