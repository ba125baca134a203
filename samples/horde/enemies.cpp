#include "enemies.hpp"

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include "corpses.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "waves.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr BreedTraits breeds[] = {
    {.health = 2, .speed = 3.3F, .size = 1, .radius = 0.3F, .damage = 5, .give = 1, .points = 10},
    {.health = 1, .speed = 5.2F, .size = 0.85F, .radius = 0.27F, .damage = 3, .give = 1.2F, .points = 15},
    {.health = 24, .speed = 2.7F, .size = 1.5F, .radius = 0.42F, .damage = 18, .give = 0.25F, .points = 100},
    {.health = 3, .speed = 3, .size = 1.1F, .radius = 0.4F, .damage = 0, .give = 0.6F, .points = 30},
    {.health = 50, .speed = 3.4F, .size = 2.05F, .radius = 0.45F, .damage = 30, .give = 0, .points = 5000}};

/// A player who comes this near wakes an enemy that waits.
constexpr float waking_distance = 7;
/// How far an enemy's blow reaches over the ground, and up or down.
constexpr float blow_reach = 1.25F;
constexpr float blow_height = 1.6F;

/// Points the flow field at the players who stand. One who hides behind the shut door draws the enemies to that.
void choose_goals(Query<FlowField> fields, Query<const Player, const Position> players, Query<const Door> doors,
                  Query<With<Doorstep>> doorsteps) {
    bool is_shut = false;
    doors.each([&](const Door& door) { is_shut = door.is_shut; });
    fields.each([&](FlowField& field) {
        field.goals.clear();
        bool is_anyone_hiding = false;
        players.each([&](Entity entity, const Player& player, const Position& position) {
            if (player.is_down()) return;
            if (is_shut && is_in_hall(position.value)) is_anyone_hiding = true;
            field.goals.push_back(entity);
        });
        if (is_anyone_hiding) doorsteps.each([&](Entity doorstep) { field.goals.push_back(doorstep); });
    });
}

void drive_enemies(Query<Enemy, NavAgent, const Velocity, Playback> enemies, Query<With<FlowField>> fields,
                   const Time& time) {
    Entity flow;
    fields.each([&](Entity field) { flow = field; });
    enemies.par_each([&](Enemy& enemy, NavAgent& agent, const Velocity& velocity, Playback& playback) {
        agent.flow = enemy.charges ? flow : Entity();
        for (float* const timer : {&enemy.swing, &enemy.reeling, &enemy.rising})
            *timer = std::max(*timer - time.dt, 0.0F);
        playback.play(gait(glm::length(flat(velocity.value)) / traits_of(enemy.breed).size));
    });
}

/// The enemies that are near enough to strike a player, with no wall between.
std::vector<Entity> enemies_at(const EnemyIndex& index, const Space& space, vec3 position) {
    const vec3 feet = feet_of(position);
    std::vector<Entity> found;
    index.each_within(feet, blow_reach + blow_height, [&](const EnemyIndex::Entry& entry) {
        const vec3 gap = entry.feet - feet;
        if (glm::length(flat(gap)) < blow_reach * std::max(entry.size, 1.0F) && std::abs(gap.y) < blow_height &&
            is_in_sight(space, entry.chest(), position))
            found.push_back(entry.entity);
    });
    return found;
}

/// A bloater's blow is to burst.
void land_blow(World& world, Entity entity, Entity player) {
    const Enemy enemy = world.get<const Enemy>(entity);
    if (enemy.breed == Breed::bloater) return wound_enemy(world, entity, enemy.health, vec3(0), {});
    const float damage = traits_of(enemy.breed).damage * fury_of(world.singleton<const Siege>().wave);
    wound_player(world, player, damage, world.get<const Position>(entity).value);
}

void strike_players(World& world, const EnemyIndex& index, const Rules& rules, Siege& siege) {
    const Space space(world);
    for (const Entity player : standing_players(world)) {
        const vec3 position = world.get<const Position>(player).value;
        index.each_within(position, waking_distance, [&](const EnemyIndex::Entry& entry) {
            if (Enemy* const enemy = entry.charges ? nullptr : world.try_get<Enemy>(entry.entity))
                enemy->charges = true;
        });
        for (const Entity entity : enemies_at(index, space, position)) {
            if (rules.peaceful) {
                siege.arrived += world.destroy(entity) ? 1 : 0;
                continue;
            }
            // A blow lands some way into the swing, so a player who keeps moving escapes it.
            Enemy& enemy = world.get<Enemy>(entity);
            if (enemy.swing == 0) {
                enemy.swing = swing_time;
                enemy.has_struck = false;
            } else if (enemy.health > 0 && enemy.swing < 0.65F * swing_time && !std::exchange(enemy.has_struck, true)) {
                land_blow(world, entity, player);
            }
        }
    }
}

/// Enemies do not go round crates and barrels: they barge them out of the way.
void shove_props(Query<With<Prop>, const Position, const Velocity> props, Lookup<Body> bodies,
                 const EnemyIndex& index) {
    props.each([&](Entity prop, const Position& position, const Velocity& velocity) {
        vec2 away(0);
        index.each_within(position.value - up * 0.4F, 0.85F,
                          [&](const EnemyIndex::Entry& entry) { away += flat(position.value - entry.feet); });
        Body* const body = away == vec2(0) ? nullptr : bodies.try_get(prop);
        const vec3 way = math::normalize_or(level(away), up);
        if (body && glm::dot(velocity.value, way) < 2.5F) body->add_force(way * (18 * body->total_mass()));
    });
}

void remove_enemies(World& world, Siege& siege) {
    std::vector<Entity> dead;
    std::vector<Entity> fallen;
    siege.attackers = 0;
    world.query<const Enemy, const Position, With<NavAgent, Rotation, Scale>>().each(
        [&](Entity entity, const Enemy& enemy, const Position& position) {
            const vec3 at = position.value;
            if (!(at.y > -1 && std::abs(at.x) < layout::field && std::abs(at.z) < layout::field)) {
                fallen.push_back(entity);
            } else if (!(enemy.health > 0)) {
                dead.push_back(entity);
            } else if (enemy.charges) {
                ++siege.attackers;
            }
        });
    leave_corpses(world, dead);
    for (const Entity entity : dead) {
        drop_loot(world, world.get<const Position>(entity).value, world.get<const Enemy>(entity).breed);
        world.destroy(entity);
    }
    for (const Entity entity : fallen) world.destroy(entity);
    siege.kills += dead.size();
    siege.fallen += fallen.size();
}

}  // namespace

const BreedTraits& traits_of(Breed breed) { return breeds[static_cast<std::size_t>(breed)]; }

Entity spawn_enemy(World& world, Breed breed, vec3 place) {
    const BreedTraits& traits = traits_of(breed);
    Random& random = world.singleton<Siege>().random;
    const NavAgent agent{
        .speed = traits.speed * random.uniform(0.85F, 1.15F), .radius = traits.radius, .stop_distance = 0.85F};
    const Playback playback{.time = random.uniform(0, 4)};
    const vec3 scale(traits.size * random.uniform(0.93F, 1.05F));
    const quat facing = math::look_rotation(-level(flat(place)), up);
    return world.spawn(Enemy{.breed = breed, .health = traits.health}, agent, Position{place}, Velocity{},
                       Rotation{facing}, Scale{scale}, look::enemy(), ShaderValues{}, playback,
                       LocalToWorld::from(place, facing, scale), OfThisGame{});
}

void wound_enemy(World& world, Entity entity, float damage, vec3 push, Entity by) {
    Enemy& enemy = world.get<Enemy>(entity);
    if (!(enemy.health > 0) || world.singleton<const Rules>().peaceful) return;
    enemy.health -= damage;
    enemy.charges = true;
    enemy.reeling = reeling_time;
    if (auto* const agent = world.try_get<NavAgent>(entity)) agent->knockback += push * traits_of(enemy.breed).give;
    if (enemy.health > 0) return;
    if (Player* const player = world.try_get<Player>(by)) {
        ++player->kills;
        world.singleton<Siege>().score += traits_of(enemy.breed).points;
        if (!player->is_down())
            player->health = std::min(player->health + 0.25F * player->rank(Boon::leech), player->max_health());
    }
    if (enemy.breed != Breed::bloater) return;
    world.spawn(Explosive{.radius = 5, .is_lit = true, .fuse = 0.1F, .owner = by, .is_foul = true},
                Position{world.get<const Position>(entity).value + up * 0.6F}, OfThisGame{});
}

void add_enemies(App& app) {
    app.add_system("horde.shove", shove_props);
    app.add_system("horde.strike", strike_players);
    app.add_system("horde.remove", remove_enemies);
    app.add_system("horde.goals", choose_goals);
    app.add_system("horde.drive", drive_enemies);
}

}  // namespace horde
