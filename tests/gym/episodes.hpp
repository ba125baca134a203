#pragma once

#include <shoal/gym.hpp>

#include "support/checks.hpp"

namespace episodes {

using namespace shoal;

inline std::shared_ptr<const EnvironmentType> share(Result<EnvironmentType> type) {
    return std::make_shared<EnvironmentType>(*std::move(type));
}

/// Gives every world the same random actions for some steps, and returns a hash of all that comes out of one.
inline std::uint64_t play(VectorEnvironment& environment, std::size_t world, int steps) {
    const EnvironmentType& type = *environment.type();
    const auto agents = static_cast<std::size_t>(type.agents);
    Random random(3);
    Hasher hasher;
    for (int step = 0; step < steps; ++step) {
        std::vector<double> numbers;
        for (const ActionSpace::Number& number : type.actions.numbers()) {
            numbers.push_back(type.actions.is_discrete() ? random.below(static_cast<std::uint32_t>(number.high) + 1)
                                                         : double{random.uniform(-1, 1)});
        }
        ValueArray actions;
        actions.reset(type.actions.type().type, environment.size() * agents);
        while (actions.size() < environment.size() * agents)
            type.actions.decode(numbers.data(), actions.emplace(type.actions.type().construct)).require();
        environment.step(actions.type(), actions.at(0), actions.size()).require();
        for (std::size_t agent = world * agents; agent < (world + 1) * agents; ++agent) {
            hash_value(hasher, type.observations.type().type.schema(), environment.observations().at(agent));
            hasher.add(std::bit_cast<std::uint32_t>(environment.rewards()[agent]));
            hasher.add(environment.terminated()[agent]).add(environment.truncated()[agent]);
        }
        hasher.add(environment.world(world).state_hash());
    }
    return hasher.value();
}

}  // namespace episodes
