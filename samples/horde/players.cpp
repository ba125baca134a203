#include "players.hpp"

#include <shoal/physics.hpp>

#include "effects.hpp"
#include "enemies.hpp"
#include "figures.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr float run_speed = 6.5F;
constexpr float firing_speed = 4.8F;
constexpr float medkit_health = 60;
constexpr float revive_distance = 2.2F;
/// For how long after a wound no other counts.
constexpr float grace_time = 0.2F;

void run_players(Query<Player, const Intent, CharacterController, const Position, Rotation> players,
                 const EnemyIndex& enemies, const Time& time) {
    players.each([&](Player& player, const Intent& intent, CharacterController& character, const Position& position,
                     Rotation& rotation) {
        for (float* const age : {&player.since_shot, &player.since_hit, &player.since_wound}) *age += time.dt;
        character.walk = vec3(0);
        if (player.is_down()) return;

        // Enemies have no colliders, so a crowd holds a player up by slowing them.
        const bool is_aiming = player.is_aiming();
        const auto crowd = static_cast<float>(enemies.count_within(feet_of(position.value), 0.9F));
        const float speed =
            (is_aiming ? firing_speed : run_speed) * (1 + 0.1F * player.rank(Boon::speed)) / (1 + 0.25F * crowd);
        character.walk = level(intent.move) * (speed / std::max(glm::length(intent.move), 1.0F));
        character.jump = intent.jump;

        const vec2 facing = is_aiming ? flat(intent.aim) : intent.move;
        if (facing == vec2(0)) return;
        const quat wanted = math::look_rotation(level(facing), up);
        rotation.value = math::slerp(rotation.value, wanted, std::min(18 * time.dt, 1.0F));
    });
}

void heal_players(World& world, const Time& time) {
    const std::vector<Entity> standing = standing_players(world);
    for (const Entity entity : standing) {
        const Player before = world.get<const Player>(entity);
        if (!world.get<const Intent>(entity).heal || before.health >= before.max_health()) continue;
        if (!spend(world, entity, Item::medkits)) continue;
        world.get<Player>(entity).health = std::min(before.health + medkit_health, before.max_health());
        show(world, {EffectKind::sparkle, world.get<const Position>(entity).value});
    }
    world.query<Player, const Position>().each([&](Player& player, const Position& position) {
        const bool is_helped = player.is_down() && std::ranges::any_of(standing, [&](Entity helper) {
                                   const vec3 at = world.get<const Position>(helper).value;
                                   return glm::distance(at, position.value) < revive_distance;
                               });
        player.revived = is_helped ? player.revived + time.dt : 0;
        if (player.revived >= Player::revive_time) player.health = player.max_health() / 2;
    });
}

}  // namespace

bool is_in_sight(const Space& space, vec3 from, vec3 to) {
    const Ray ray{from, math::normalize_or(to - from, up)};
    return !space.cast_ray(ray, {.reach = glm::distance(from, to), .mask = layer::scenery});
}

Entity spawn_player(World& world, std::uint32_t seat) {
    const vec3 place = layout::posts[seat] + up * (player_height / 2 + 0.01F);
    const Collider capsule{.shape = Shape::capsule,
                           .radius = 0.35F,
                           .height = player_height,
                           .layers = layer::player,
                           .mask = layer::scenery | layer::prop | layer::pickup | layer::fence};
    const CharacterController character{.air_acceleration = 20, .jump_speed = 7.2F, .gravity = 1.9F};
    const Entity player = world.spawn(Player{.seat = seat}, Intent{}, Bot{.waypoint = layout::posts[seat]}, character,
                                      capsule, Position{place}, Rotation{}, Velocity{}, look::marker(seat),
                                      LocalToWorld::from(place), OfThisGame{});
    const Entity rifle = spawn_figure(world, player);
    world.get<Player>(player).rifle = rifle;

    set_held(world, player, Item::bullets, 450);
    set_held(world, player, Item::grenades, 4);
    set_held(world, player, Item::medkits, 1);
    return player;
}

Entity player_in(const World& world, std::uint32_t seat) {
    Entity found;
    world.query<const Player, With<Position>>().each([&](Entity entity, const Player& player) {
        if (player.seat == seat) found = entity;
    });
    return found;
}

std::vector<Entity> standing_players(const World& world) {
    std::vector<Entity> standing;
    world.query<const Player, With<Intent, Position, CharacterController>>().each(
        [&](Entity entity, const Player& player) {
            if (!player.is_down()) standing.push_back(entity);
        });
    return standing;
}

void wound_player(World& world, Entity entity, float damage, vec3 from) {
    Player& player = world.get<Player>(entity);
    if (player.since_wound < grace_time) return;
    player.since_wound = 0;
    player.health = std::max(player.health - damage, 0.0F);
    const vec3 away = math::normalize_or(level(flat(world.get<const Position>(entity).value - from)), vec3(0));
    world.get<CharacterController>(entity).impulse += away * (35 * std::min(damage, 25.0F));
}

void add_players(App& app) {
    app.add_system("horde.run", run_players);
    app.add_system("horde.heal", heal_players);
}

}  // namespace horde
