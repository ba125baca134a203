#include "microworld/life.hpp"

#include <numeric>

#include "microworld/microworld.hpp"
#include "microworld/notes.hpp"
#include "microworld/player.hpp"

namespace microworld {
namespace {

using namespace shoal;

constexpr std::string_view life_note = "microworld.life";

/// The spawn point of the agent with this number: on the ground, in a ring round the player.
vec3 spawn_point(const HexWorld& blocks, vec3 player, int number) {
    const HexSide side = HexGrid::sides[number % 6];
    const int ring = number / 6;
    return stand_on(blocks, blocks.grid().cell_at(player + HexGrid::normal(side) * static_cast<float>(7 + 2 * ring)));
}

Agent newborn(int number) { return {.heading = static_cast<float>(number % 6), .endurance = 90}; }

void think(Query<const AgentSenses, AgentAction> agents, const Time& time, const Seed& seed) {
    agents.each([&](Entity self, const AgentSenses& senses, AgentAction& action) {
        // An agent keeps the same random numbers for half a second.
        Random random(seed.value + time.tick / 30, self.index);
        action = senses.thirst > 0.25F ? seek_water(senses, random) : stroll(senses, random);
    });
}

/// Respawns dead agents, except in a closed world, where a new agent would bring water in.
void replace_the_dead(Query<Agent, Position, Without<Player>> agents, Query<const Position, With<Player>> players,
                      const HexWorld& blocks, const Microworld& settings) {
    if (settings.is_closed()) return;
    players.each([&](const Position& player) {
        agents.each([&](Entity self, Agent& agent, Position& position) {
            if (agent.alive()) return;
            agent = newborn(static_cast<int>(self.index));
            position.value = spawn_point(blocks, player.value, static_cast<int>(self.index));
        });
    });
}

void change_speed(const Controls& controls, FairySpeed& speed) {
    if (controls.faster) speed.steps = speed.steps >= 16 ? 1 : std::max(4 * speed.steps, 1);
}

/// Passes an agent's fields to a NoteWriter or a NoteReader, so that both have one order.
template <class Note, class AnAgent, class APosition>
Note& with_agent(Note& note, AnAgent& agent, APosition& position) {
    auto& [velocity, on_ground, swims] = agent.walker;
    return note(position.x, position.y, position.z, agent.heading, velocity.x, velocity.y, velocity.z, on_ground, swims,
                agent.water, agent.endurance, agent.sweat, agent.carried.bits);
}

/// Stores a closed world's agents in a note. That is saved in the same transaction as the blocks, so no water is
/// counted twice or lost.
void note_life(Query<const Agent, const Position> agents, const Beginning& beginning, const Microworld& settings,
               const LocalState& local, const Time& time, HexWorld& blocks) {
    if (!settings.is_closed() || local.path.empty()) return;
    NoteWriter note;
    note(time.tick + 1, beginning.water, beginning.lake_blocks);
    agents.each([&](const Agent& agent, const Position& position) { with_agent(note, agent, position.value); });
    blocks.set_note(life_note, note.text());
}

/// Restores the tick and the agents of a closed world from its note. Returns false if it has none.
bool resume_life(World& world) {
    const auto& blocks = world.singleton<const HexWorld>();
    NoteReader note(blocks.note(life_note));
    std::uint64_t tick = 0;
    Beginning beginning;
    if (!note(tick, beginning.water, beginning.lake_blocks)) return false;
    world.singleton<Time>().tick = tick;
    world.set_singleton(beginning);
    Agent agent;
    for (vec3 position(0); with_agent(note, agent, position);) {
        if (agent.shoal_validate()) spawn_agent(world, position, agent);
    }
    return true;
}

}  // namespace

std::uint64_t Waters::total() const { return std::accumulate(amounts.begin(), amounts.end(), std::uint64_t{0}); }

Waters find_waters(const World& world) {
    using enum BlockKind;
    const auto& blocks = world.singleton<const HexWorld>();
    Census census;
    if (world.singleton<const Microworld>().is_closed()) {
        census.add(blocks);
    } else {
        for (const ivec2 chunk : world.singleton<const Fairies>().stats().chunks) census.add(blocks, chunk);
    }
    Waters waters{
        {census.water({water}), census.water({ice, snow}), 0, census.water({air}), census.water({cloud, fog, rain})},
        census};
    waters.amounts[2] = census.water() - waters.total();
    world.query<const Agent>().each([&](const Agent& agent) { waters.amounts[2] += agent.water_held(); });
    return waters;
}

void add_life(App& app) {
    app.world().set_singleton(Beginning());
    app.add_system("microworld.speed", change_speed);
    app.add_plugin(FairyPlugin{});
    app.add_system("microworld.rebirth", replace_the_dead);
    app.add_system("microworld.think", think);
    app.add_plugin(AgentPlugin{});
    app.add_system("microworld.note_life", note_life);
}

void start_life(World& world) {
    const Microworld settings = world.singleton<const Microworld>();
    if (settings.is_closed() && resume_life(world)) return;
    vec3 player(0);
    world.query<const Position, With<Player>>().each([&](const Position& position) { player = position.value; });
    for (int number = 0; number < settings.agents; ++number)
        spawn_agent(world, spawn_point(world.singleton<const HexWorld>(), player, number), newborn(number));
    if (!settings.is_closed()) return;
    const Waters waters = find_waters(world);
    world.set_singleton(Beginning{waters.total(), waters.census.blocks({BlockKind::water})});
}

}  // namespace microworld
