// An agent's body and senses.

#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/agents.hpp>

#include <shoal/math/trig.hpp>

#include <cmath>

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/queries/block_reader.hpp"
#include "hexworld/queries/ray_packets.hpp"

namespace shoal {
namespace detail::hex {
namespace {

constexpr float agent_speed = 4;

/// Clamps to the range from -1 to 1. NaN becomes 0.
float unit_range(float value) { return value > -1 ? std::min(value, 1.0F) : value <= -1 ? -1 : 0; }

vec3 ahead_of(float heading) {
    const auto [sine, cosine] = math::sin_cos(heading);
    return {-sine, 0, -cosine};
}

/// The cell of an agent's feet. It looks a little higher, since feet on the ground are a rounding error from the layer
/// below.
ivec3 cell_of_feet(const HexGrid& grid, vec3 position) { return grid.cell_at(position + vec3(0, 0.01F, 0)); }

/// The seven columns near an agent: its own, the one that it faces most nearly, and the rest from there to the left.
std::array<ivec3, 7> columns_near(const HexGrid& grid, vec3 position, float heading) {
    // North lies between north-east and north-west, and the sides are numbered to the right.
    const int sixths = static_cast<int>(std::floor(heading * (3 / math::pi)));
    int side = (((4 - sixths) % 6) + 6) % 6;
    const ivec3 feet = cell_of_feet(grid, position);
    std::array<ivec3, 7> columns{feet};
    for (int i = 1; i < 7; ++i, side = side == 0 ? 5 : side - 1)
        columns[i] = feet + HexGrid::step(feet.z, static_cast<HexSide>(side));
    return columns;
}

/// Digs or places, by exchanging the carried block with the one ahead.
void use_hand(HexWorld& world, Agent& agent, vec3 position, const AgentAction& action) {
    // A save may have given the agent a block of a kind that this world lacks.
    if (agent.carried.kind() != BlockKind::air && world.kinds()[agent.carried.kind()].name.empty())
        agent.carried = agent.carried.with_kind(BlockKind::air);
    const KindSet solid = world.kinds().solid();
    const bool is_full = solid.has(agent.carried.kind());
    if (!((is_full ? action.place : action.dig) > 0.5F)) return;
    ivec3 cell = columns_near(world.grid(), position, agent.heading)[1];
    cell.y += static_cast<int>(std::lround(unit_range(action.aim)));
    const Block there = world.block(cell);
    if (solid.has(there.kind()) == is_full || there.kind() == BlockKind::bedrock) return;
    if (is_full && overlaps(world.grid(), Agent::body, position, cell)) return;
    if (world.set(cell, agent.carried)) agent.carried = there;
}

void drink(HexWorld& world, Agent& agent, vec3 position) {
    const std::array<ivec3, 7> columns = columns_near(world.grid(), position, agent.heading);
    for (int i = 0; i < 3 * 7 && agent.water < Agent::max_water; ++i) {
        const ivec3 cell = columns[i % 7] + ivec3(0, 1 - i / 7, 0);
        const Block block = world.block(cell);
        if (!is_wet(block, {BlockKind::water})) continue;
        const int sip = std::min(block.amount(), Agent::max_water - agent.water);
        world.set(cell, block.with_amount(block.amount() - sip));
        agent.water += sip;
    }
}

/// Moves an agent's water into the air at its head. With its head in water, or in anything that has no room for more,
/// it loses none.
void sweat(HexWorld& world, Agent& agent, vec3 position, float seconds) {
    const ivec3 head = world.grid().cell_at(position + vec3(0, Agent::eye_height, 0));
    const Block air = world.block(head);
    if (!is_wet(air, gases)) return;
    agent.sweat += seconds * Agent::max_water / agent.endurance * std::max(air.celsius() / 20, 1.0F);
    const int lost = std::min(static_cast<int>(std::min<float>(agent.sweat, Agent::max_water)), agent.water);
    if (lost == 0 || air.amount() + lost > Block::max_amount || !world.set(head, air.with_amount(air.amount() + lost)))
        return;
    agent.sweat -= static_cast<float>(lost);
    agent.water -= lost;
}

float kind_number(Block block) { return static_cast<float>(block.kind()); }

}  // namespace
}  // namespace detail::hex

int Agent::water_held() const { return water + detail::hex::water_in(carried); }

Status Agent::shoal_validate() const {
    if (water < 0 || water > max_water)
        return Error{detail::concat({"water must be from 0 to ", max_water, ", not ", water})};
    if (!(endurance > 0)) return Error{detail::concat({"endurance must be over 0, not ", endurance})};
    if (!(std::abs(heading) <= 1000 && sweat >= 0))
        return Error{"heading must be within 1000 of 0, and sweat 0 or more"};
    return {};
}

vec3 step_agent(HexWorld& world, Agent& agent, vec3 position, const AgentAction& action, float seconds) {
    const DefaultFloatMode float_mode;
    using namespace detail::hex;
    const Status valid = agent.shoal_validate();
    SHOAL_REQUIRE(valid, "Agent::", valid ? "" : valid.error().message);
    const AgentAction effective = agent.alive() ? action : AgentAction();
    agent.heading = std::remainder(agent.heading + unit_range(effective.turn) * math::pi * seconds, 2 * math::pi);
    const vec3 wish =
        ahead_of(agent.heading) * (agent_speed * unit_range(effective.walk)) + vec3(0, effective.jump > 0.5F, 0);
    position = walk_body(world, Agent::body, agent.walker, position, wish, seconds);
    use_hand(world, agent, position, effective);
    if (effective.drink > 0.5F) drink(world, agent, position);
    if (agent.alive()) sweat(world, agent, position, seconds);
    return position;
}

AgentSenses senses_of(const HexWorld& world, const Agent& agent, vec3 position) {
    const DefaultFloatMode float_mode;
    using namespace detail::hex;
    const vec3 eye = position + vec3(0, Agent::eye_height, 0);
    const Block round_head = world.block(world.grid().cell_at(eye));
    AgentSenses senses{.thirst = 1 - static_cast<float>(agent.water) / Agent::max_water,
                       .celsius = round_head.celsius(),
                       .on_ground = static_cast<float>(agent.walker.on_ground),
                       .swimming = static_cast<float>(agent.walker.swims),
                       .carried = kind_number(agent.carried)};
    BlockReader blocks(world);
    for (std::size_t i = 0; const ivec3 column : columns_near(world.grid(), position, agent.heading)) {
        for (int y = -1; y < 3; ++y) senses.nearby[i++] = static_cast<float>(blocks.kind(column + ivec3(0, y, 0)));
    }

    constexpr float slopes[] = {0.07F, 0.194F, 0.577F};
    std::array<vec3, AgentSenses::rays> directions;
    for (std::size_t across = 0; across < AgentSenses::rays_across; ++across) {
        const vec3 way = ahead_of(agent.heading + math::radians(60 - 20 * static_cast<float>(across)));
        for (std::size_t ray = across; const float slope : slopes) {
            directions[ray] = way - vec3(0, slope, 0);
            ray += AgentSenses::rays_across;
        }
    }
    std::array<std::uint8_t, AgentSenses::rays> seen{};
    cast_fan(world, {eye, directions, AgentSenses::reach, world.kinds().solid() | KindSet{BlockKind::water},
                     senses.depth, seen});
    std::ranges::copy(seen, senses.seen.begin());
    return senses;
}

}  // namespace shoal
