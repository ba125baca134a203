#include <shoal/hexworld/agents.hpp>
#include <shoal/hexworld/eye.hpp>

namespace shoal {
namespace {

// Agents act one after another, since two may drink from the same block.
void move_agents(Query<Agent, Position, const AgentAction> agents, HexWorld& world, const Time& time) {
    agents.each([&](Agent& agent, Position& position, const AgentAction& action) {
        position.value = step_agent(world, agent, position.value, action, time.dt);
    });
}

void update_senses(Query<const Agent, const Position, AgentSenses> agents,
                   Query<const Agent, const Position, AgentEye> eyes, const HexWorld& world) {
    agents.par_each([&](const Agent& agent, const Position& position, AgentSenses& senses) {
        senses = senses_of(world, agent, position.value);
    });
    eyes.par_each([&](const Agent& agent, const Position& position, AgentEye& eye) {
        eye = eye_of(world, agent, position.value);
    });
}

}  // namespace

void AgentPlugin::build(App& app) {
    app.add_system("agents.act", move_agents);
    app.add_system("agents.sense", update_senses);
}

Entity spawn_agent(World& world, vec3 position, const Agent& agent) {
    return world.spawn(agent, Position{position}, AgentAction(),
                       senses_of(world.singleton<const HexWorld>(), agent, position),
                       BlockObserver{.radius = 1, .sees = false});
}

}  // namespace shoal
