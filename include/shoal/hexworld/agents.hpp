#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/probes.hpp>
#include <shoal/math/random.hpp>
#include <shoal/transform/components.hpp>

namespace shoal {

/// Component: a body among the blocks. Its Position is that of its feet. It makes and destroys nothing: the water that
/// it drinks goes back to the air, and it carries what it digs.
struct Agent {
    static constexpr UprightBody body{.radius = 0.4F, .height = 1.6F};
    static constexpr float eye_height = 1.4F;
    static constexpr int max_water = 16;

    /// In radians, to the left from north (-z).
    float heading = 0;
    Walker walker = {};
    /// With none left it is dead, and does nothing more.
    int water = max_water;
    /// The seconds that `max_water` lasts at up to 20 degrees. At 40 it lasts half as long.
    float endurance = 120;
    /// How far it is to losing the next of its water.
    float sweat = 0;
    /// Digging and placing exchange this with a block of the world.
    Block carried = Block::of(BlockKind::air);

    bool alive() const { return water > 0; }
    /// All that it holds, to go with a Census.
    int water_held() const;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Agent, heading, walker, water, endurance, sweat, carried);

/// Component: what an agent does, until you write another. The first two go from -1 to 1, and the rest count over 0.5.
/// What is not a number counts as 0.
struct AgentAction {
    static constexpr std::size_t size = 7;

    /// Forward, at up to 4 m/s; and left, at up to half a turn a second.
    float walk = 0;
    float turn = 0;
    /// In water it swims up.
    float jump = 0;
    /// With an empty hand it takes the solid block ahead, but not bedrock.
    float dig = 0;
    /// It puts what it carries there, if that is not solid.
    float place = 0;
    /// From water in its own column or the next six, from under its feet to its head.
    float drink = 0;
    /// Rounded to -1, 0 or 1: whether digging and placing are under its feet, level with them, or at its head.
    float aim = 0;
};
SHOAL_REFLECT(AgentAction, walk, turn, jump, dig, place, drink, aim);

/// Component: what an agent knows. It is nothing but floats, and a kind is given by its number.
struct AgentSenses {
    static constexpr std::size_t rays_across = 7;
    static constexpr std::size_t rays = 3 * rays_across;
    static constexpr float reach = 20;
    static constexpr std::size_t size = 5 + 7 * 4 + 2 * rays;

    /// From 0, to 1 when it is dead.
    float thirst = 0;
    /// Round its head.
    float celsius = 0;
    float on_ground = 0;
    float swimming = 0;
    float carried = 0;
    /// Its own column, the one ahead, and the other five to the left from there. Each has four layers, from the one
    /// under its feet.
    std::array<float, std::size_t{7} * 4> nearby{};
    /// Metres to what is solid or water, and its kind; or `reach`, and air. There are three rows, 4, 11 and 30 degrees
    /// under level. Each goes from 60 degrees left to 60 right.
    std::array<float, rays> depth{};
    std::array<float, rays> seen{};
};
SHOAL_REFLECT(AgentSenses, thirst, celsius, on_ground, swimming, carried, nearby, depth, seen);

/// Lets so many seconds pass for one agent, and returns where it is then.
vec3 step_agent(HexWorld& world, Agent& agent, vec3 position, const AgentAction& action, float seconds);
AgentSenses senses_of(const HexWorld& world, const Agent& agent, vec3 position);

// Scripted minds.

/// It strolls, and turns from walls.
AgentAction stroll(const AgentSenses& senses, Random& random);
/// It makes for the nearest water that it sees, and stays there.
AgentAction seek_water(const AgentSenses& senses, Random& random);
AgentAction act_at_random(const AgentSenses& senses, Random& random);

/// Adds the systems "agents.act" and then "agents.sense". Put your minds before the first.
struct AgentPlugin {
    static void build(App& app);
};

/// With an AgentAction, AgentSenses, and a BlockObserver that has the chunks next to its own loaded and simulated.
Entity spawn_agent(World& world, vec3 position, const Agent& agent = {});

}  // namespace shoal
