#pragma once

#include <shoal/gym/game_task.hpp>

#include "whales/state.hpp"

// Whales as a task for several agents. Offsets and velocities are in the frame of the whale that observes, without its
// pitch: to its right, up, and ahead.
namespace whales {

/// A school, a fish or another whale. An unused one is all zeros.
struct Sighting {
    vec3 offset{0};
    vec3 velocity{0};
    /// The fish in a school, and 1 for anything else.
    float count = 0;
};
SHOAL_REFLECT(Sighting, offset, velocity, count);

struct Observation {
    /// The share of the round that is left.
    float time_left = 0;
    float depth = 0;
    float pitch = 0;
    float breath = 0;
    bool can_lunge = false;
    /// How much of the way round the nearest school bubbles stand, from 0 to 1.
    float enclosure = 0;
    /// Each list has the nearest first.
    std::array<Sighting, 2> schools{};
    std::array<Sighting, 8> fish{};
    std::array<Sighting, 3> pod{};
};
SHOAL_REFLECT(Observation, time_left, depth, pitch, breath, can_lunge, enclosure, schools, fish, pod);

/// One round, with a whale for each agent, and bots for the rest of the pod. Each fish that a whale catches earns it 1.
shoal::GameTask<Observation, Helm> task();

}  // namespace whales
