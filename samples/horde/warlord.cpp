#include "warlord.hpp"

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include "effects.hpp"
#include "enemies.hpp"
#include "layout.hpp"
#include "players.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr float slam_damage = 40;
constexpr float slam_interval = 5;
constexpr int raised_runners = 8;

/// The players who stand within a distance of a point of the floor, and on that storey.
std::vector<Entity> players_near(const World& world, vec3 floor, float distance) {
    std::vector<Entity> near = standing_players(world);
    std::erase_if(near, [&](Entity player) {
        const vec3 gap = feet_of(world.get<const Position>(player).value) - floor;
        return glm::length(flat(gap)) > distance || std::abs(gap.y) > 2.5F;
    });
    return near;
}

/// The shock goes through the ground, so a player who jumps escapes it.
void slam(World& world, vec3 floor) {
    for (const Entity player : players_near(world, floor, Warlord::slam_radius)) {
        if (world.get<const CharacterController>(player).grounded()) wound_player(world, player, slam_damage, floor);
    }
    for (int i = 0; i < raised_runners; ++i) {
        const vec3 out = math::direction_of(2 * math::pi * static_cast<float>(i) / raised_runners, 0);
        Enemy& runner = world.get<Enemy>(spawn_enemy(world, Breed::runner, floor + 0.2F * out));
        runner.charges = true;
        runner.rising = rising_time;
    }
    show(world, {EffectKind::slam, floor, up * Warlord::slam_radius});
}

void lead(World& world, const Time& time) {
    std::vector<vec3> slams;
    world.query<Warlord, NavAgent, const Position>().each([&](Warlord& lord, NavAgent& agent, const Position& at) {
        lord.cooldown = std::max(lord.cooldown - time.dt, 0.0F);
        if (lord.windup > 0) {
            agent.flow = {};
            lord.windup = std::max(lord.windup - time.dt, 0.0F);
            if (lord.windup == 0) slams.push_back(at.value);
        } else if (lord.cooldown == 0 && !players_near(world, at.value, Warlord::slam_radius - 2).empty()) {
            lord.windup = Warlord::windup_time;
            lord.cooldown = slam_interval;
        }
    });
    for (const vec3 floor : slams) slam(world, floor);
}

}  // namespace

Entity spawn_warlord(World& world, vec3 place, std::uint32_t wave) {
    const auto players = static_cast<float>(world.query<With<Player>>().count());
    const float health = traits_of(Breed::warlord).health * static_cast<float>(wave) * (1 + players);
    const Entity warlord = spawn_enemy(world, Breed::warlord, place);
    world.get<Enemy>(warlord) = {.breed = Breed::warlord, .health = health, .charges = true, .rising = rising_time};
    world.add(warlord, Warlord{health});
    return warlord;
}

void add_warlords(App& app) { app.add_system("horde.warlords", lead); }

}  // namespace horde
