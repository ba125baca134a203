#include <shoal/hexworld/agents.hpp>

namespace shoal {

AgentAction stroll(const AgentSenses& senses, Random& random) {
    constexpr std::size_t straight_on = AgentSenses::rays_across / 2;
    const float random_turn = random.uniform(-0.6F, 0.6F);
    return {.walk = 0.7F, .turn = senses.depth[straight_on] < 1.5F ? 1 : random_turn, .jump = senses.swimming};
}

AgentAction seek_water(const AgentSenses& senses, Random& random) {
    constexpr auto water = static_cast<float>(BlockKind::water);
    for (std::size_t i = 0; i < senses.nearby.size(); ++i) {
        if (i % 4 < 3 && senses.nearby[i] == water) return {.drink = 1};
    }
    AgentAction action = stroll(senses, random);
    action.walk = 1;
    float nearest = AgentSenses::reach;
    for (std::size_t ray = 0; ray < AgentSenses::rays; ++ray) {
        if (senses.seen[ray] != water || senses.depth[ray] >= nearest) continue;
        nearest = senses.depth[ray];
        action.turn = 1 - static_cast<float>(ray % AgentSenses::rays_across) / 3;
    }
    return action;
}

AgentAction act_at_random(const AgentSenses& /*senses*/, Random& random) {
    return {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(),     random.uniform(),
            random.uniform(),      random.uniform(),      random.uniform(-1, 1)};
}

}  // namespace shoal
