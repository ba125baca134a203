// A reinforcement learning loop: many worlds in step, flat arrays in and out, and a snapshot to try something twice.

#include <shoal/hexworld.hpp>

#include <cstdio>

using namespace shoal;

/// A policy, in place of a neural network. It walks in a circle, and drinks whenever it can.
void decide(std::span<const float> observation, std::span<float> action) {
    const float thirst = observation[0];
    std::ranges::copy(std::array<float, AgentAction::size>{1, 0.1F, 0, 0, 0, thirst > 0 ? 1.0F : 0, 0}, action.begin());
}

int main() {
    JobSystem jobs;
    Result<AgentEnvironment> made = AgentEnvironment::create(jobs, AgentTask::find_water(), 4);
    if (!made) return std::fprintf(stderr, "%s\n", made.error().message.c_str());
    AgentEnvironment& worlds = *made;

    std::vector<float> actions(worlds.size() * AgentAction::size);
    AgentEnvironment::Results results = worlds.reset(7);
    float earned = 0;
    for (int step = 0; step < 50; ++step) {
        for (std::size_t i = 0; i < worlds.size(); ++i) {
            decide(results.observations.subspan(i * AgentSenses::size, AgentSenses::size),
                   std::span(actions).subspan(i * AgentAction::size, AgentAction::size));
        }
        results = worlds.step(actions);
        earned += results.rewards[0];
    }

    const AgentEnvironment::Snapshot moment = worlds.snapshot(0);
    worlds.restore(1, moment);  // Worlds 0 and 1 are now the same.
    worlds.step(std::vector<AgentAction>(worlds.size(), {.walk = 1}));

    return earned > 4.9F && worlds.episode(0).position == worlds.episode(1).position &&
                   worlds.episode(0).position != worlds.episode(2).position
               ? 0
               : 1;
}
