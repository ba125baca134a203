#pragma once

#include <shoal/gym.hpp>
#include <shoal/hexworld.hpp>

// What the tests and the fuzzer do with the bytes of a saved episode.
namespace loaders {

/// Loads an episode of FindWater, or the contents of one without their container, and plays a few steps. Returns
/// whether it was accepted.
inline bool episode(std::string_view bytes) {
    using namespace shoal;
    static JobSystem jobs({.threads = 1});
    static const auto type = std::make_shared<const EnvironmentType>(*make_environment(AgentTask::find_water(1)));
    VectorEnvironment environment = *VectorEnvironment::create(jobs, type);
    const std::string file =
        container::is_shoal_file(bytes) ? std::string(bytes) : *container::pack(container::save_format, bytes);
    if (!load_episode(environment, 0, file)) return false;
    const AgentAction action{.walk = 1, .turn = 0.3F, .jump = 1, .dig = 1, .place = 1, .drink = 1};
    for (int step = 0; step < 3; ++step) environment.step(std::span(&action, 1)).require();
    return true;
}

}  // namespace loaders
