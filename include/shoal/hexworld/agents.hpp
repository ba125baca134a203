#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/probes.hpp>
#include <shoal/math/random.hpp>
#include <shoal/transform/components.hpp>

namespace shoal {

/// Component: an embodied agent among the blocks. Its Position is that of its feet. It makes and destroys nothing: the
/// water that it drinks goes back to the air, and it carries what it digs.
struct Agent {
    static constexpr UprightBody body{.radius = 0.4F, .height = 1.6F};
    static constexpr float eye_height = 1.4F;
    static constexpr int max_water = 16;

    /// The way that the agent faces, in radians to the left from north (-z).
    float heading = 0;
    Walker walker = {};
    /// The water in the agent's body. With none left it is dead, and does nothing more.
    int water = max_water;
    /// The seconds that `max_water` lasts at up to 20 degrees. At 40 it lasts half as long.
    float endurance = 120;
    /// Water that is sweated and not yet taken from `water`, mostly a fraction of one unit.
    float sweat = 0;
    /// The block in the agent's hand. Digging and placing exchange it with a block of the world.
    Block carried = Block::of(BlockKind::air);

    bool alive() const { return water > 0; }
    /// The water in the agent's body and its carried block, to be added to a Census.
    int water_held() const;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Agent, heading, walker, water, endurance, sweat, carried);

/// Component: the action that an agent takes, until you write another. `walk`, `turn` and `aim` go from -1 to 1, and
/// the rest are on when over 0.5. NaN counts as 0.
struct AgentAction {
    static constexpr std::size_t size = 7;

    /// The agent walks forward at up to 4 m/s, and turns left at up to half a turn a second.
    float walk = 0;
    float turn = 0;
    /// Jumps, or in water swims up.
    float jump = 0;
    /// Takes the solid block ahead into an empty hand. Bedrock cannot be dug.
    float dig = 0;
    /// Puts the carried block into the cell ahead, if that cell is not solid.
    float place = 0;
    /// Drinks from water in the agent's own column or the next six, from under its feet to its head.
    float drink = 0;
    /// Where the agent digs and places, rounded to -1, 0 or 1: under its feet, level with them, or at its head.
    float aim = 0;
};
SHOAL_REFLECT(AgentAction, walk, turn, jump, dig, place, drink, aim);

/// Component: an agent's observation. It is nothing but floats, and a kind is given by its number.
struct AgentSenses {
    static constexpr std::size_t rays_across = 7;
    static constexpr std::size_t rays = 3 * rays_across;
    static constexpr float reach = 20;
    static constexpr std::size_t size = 5 + 7 * 4 + 2 * rays;

    /// The share of its water that the agent has lost: from 0, to 1 when it is dead.
    float thirst = 0;
    /// The temperature of the block at the agent's head.
    float celsius = 0;
    float on_ground = 0;
    float swimming = 0;
    float carried = 0;
    /// The kinds of the blocks in the agent's own column, the one ahead, and the other five to the left from there.
    /// Each column has four layers, from the one under its feet.
    std::array<float, std::size_t{7} * 4> nearby{};
    /// Ray sensors: the metres to what is solid or water, and its kind; or `reach`, and air. There are three rows of
    /// rays, 4, 11 and 30 degrees under level. Each goes from 60 degrees left to 60 right.
    std::array<float, rays> depth{};
    std::array<float, rays> seen{};
};
SHOAL_REFLECT(AgentSenses, thirst, celsius, on_ground, swimming, carried, nearby, depth, seen);

/// Carries out one agent's action for so many seconds, and returns its new position.
vec3 step_agent(HexWorld& world, Agent& agent, vec3 position, const AgentAction& action, float seconds);
/// The observation of an agent at this position.
AgentSenses senses_of(const HexWorld& world, const Agent& agent, vec3 position);

// Scripted policies, which serve as baselines.

/// A policy that wanders, and turns from walls.
AgentAction stroll(const AgentSenses& senses, Random& random);
/// A policy that makes for the nearest water in sight, and stays there.
AgentAction seek_water(const AgentSenses& senses, Random& random);
AgentAction act_at_random(const AgentSenses& senses, Random& random);

/// Adds the systems "agents.act" and then "agents.sense". Put the systems that choose actions before the first.
struct AgentPlugin {
    static void build(App& app);
};

/// Spawns an agent with an AgentAction, AgentSenses, and a BlockObserver that has the chunks next to its own loaded and
/// simulated.
Entity spawn_agent(World& world, vec3 position, const Agent& agent = {});

}  // namespace shoal
