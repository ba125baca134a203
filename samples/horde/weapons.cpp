#include "weapons.hpp"

#include <shoal/physics.hpp>
#include <shoal/visual/look.hpp>

#include "effects.hpp"
#include "enemies.hpp"
#include "figures.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "players.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The time between two shots. A player with no bullets left still fires, but slowly.
constexpr float shot_interval = 0.09F;
constexpr float empty_shot_interval = 0.35F;
constexpr float shot_spread = 0.012F;
constexpr float throw_interval = 0.6F;
/// What a blast does at its middle, in health and in metres a second. Both fall to nothing at its radius.
constexpr float blast_damage = 9;
constexpr float blast_speed = 10;

void light_fuse(World& world, Entity entity, Entity by) {
    Explosive* const explosive = world.try_get<Explosive>(entity);
    if (!explosive || explosive->is_lit) return;
    explosive->is_lit = true;
    explosive->owner = by;
}

void shoot(World& world, const Space& space, const EnemyIndex& enemies, Entity shooter, Ray ray) {
    Siege& siege = world.singleton<Siege>();
    ++siege.shots;
    const Entity rifle = world.get<const Player>(shooter).rifle;
    send_event(world, Gunshot{rifle});
    ray.direction = glm::normalize(ray.direction + siege.random.direction() * shot_spread);
    const Hit wall = space.cast_ray(ray, {.reach = rifle_range, .mask = layer::scenery | layer::prop});
    float length = wall ? wall.distance : rifle_range;

    std::size_t pierced = 0;
    for (const auto& [distance, entity] : enemies.pierce(ray, length)) {
        wound_enemy(world, entity, 1, level(flat(ray.direction)) * 3.0F, shooter);
        show(world, {EffectKind::gore, ray.origin + ray.direction * distance, ray.direction});
        world.get<Player>(shooter).since_hit = 0;
        if (++pierced < rifle_pierces) continue;
        length = distance;
        break;
    }
    if (wall && pierced < rifle_pierces) {
        show(world, {EffectKind::sparks, wall.point, wall.normal});
        light_fuse(world, wall.entity, shooter);
        Body* const body = world.has<Prop>(wall.entity) ? world.try_get<Body>(wall.entity) : nullptr;
        const auto* const middle = world.try_get<const Position>(wall.entity);
        if (body && middle) body->add_impulse(ray.direction * 25.0F, wall.point - middle->value);
    }
    const auto* const held = world.try_get<const LocalToWorld>(rifle);
    const vec3 from = held ? held->value * vec4(muzzle, 1) : ray.origin;
    show(world, {EffectKind::tracer, from, ray.origin + ray.direction * length - from});
}

void use_weapons(World& world, const EnemyIndex& enemies, const Time& time) {
    const Space space(world);
    for (const Entity entity : standing_players(world)) {
        const Intent intent = world.get<const Intent>(entity);
        const Ray ray{eyes_of(world.get<const Position>(entity).value), math::normalize_or(intent.aim, {0, 0, 1})};
        Player player = world.get<const Player>(entity);
        player.reload = std::max(player.reload - time.dt, 0.0F);
        player.rethrow = std::max(player.rethrow - time.dt, 0.0F);
        if (intent.grenade && player.rethrow == 0 && spend(world, entity, Item::grenades)) {
            player.rethrow = throw_interval;
            spawn_grenade(world, ray.origin, ray.direction * 15.0F + up * 3.5F, entity);
        }
        const bool fires = intent.fire && player.reload == 0;
        if (fires) {
            player.reload = spend(world, entity, Item::bullets) ? shot_interval : empty_shot_interval;
            player.since_shot = 0;
        }
        world.get<Player>(entity) = player;
        if (fires) shoot(world, space, enemies, entity, ray);
    }
}

/// Wounds and throws the enemies in sight, and throws props and players, whom it does not harm.
void detonate(World& world, const Space& space, const EnemyIndex& enemies, vec3 middle, const Explosive& charge) {
    const auto strength_at = [&](vec3 point) {
        const float strength = 1 - glm::distance(point, middle) / charge.radius;
        return strength > 0 && is_in_sight(space, middle, point) ? strength : 0;
    };
    const auto throw_at = [&](vec3 point, float strength) {
        return (math::normalize_or(level(flat(point - middle)), vec3(0)) + up * 0.8F) *
               (blast_speed * std::sqrt(strength));
    };
    enemies.each_within(middle - up, charge.radius + 1, [&](const EnemyIndex::Entry& entry) {
        const float strength = strength_at(entry.chest());
        if (strength == 0) return;
        const float damage = blast_damage * strength * strength * entry.size * entry.size;
        wound_enemy(world, entry.entity, damage, throw_at(entry.feet, strength), charge.owner);
    });
    world.query<With<Prop>, Body, const Position>().each([&](Entity prop, Body& body, const Position& position) {
        const float strength = strength_at(position.value);
        if (strength == 0) return;
        body.add_impulse(throw_at(position.value, strength) * body.total_mass(), up * 0.08F);
        if (strength > 0.3F) light_fuse(world, prop, charge.owner);
    });
    world.query<CharacterController, const Position>().each([&](CharacterController& character, const Position& at) {
        character.impulse += throw_at(at.value, strength_at(at.value)) * (character.mass * 0.4F);
    });
    show(world, {EffectKind::blast, middle, up * charge.radius});
    ++world.singleton<Siege>().blasts;
}

void burn_fuses(World& world, const EnemyIndex& enemies, const Time& time) {
    std::vector<Entity> due;
    world.query<Explosive, const Position>().each([&](Entity entity, Explosive& explosive, const Position& position) {
        if (!explosive.is_lit) return;
        explosive.fuse -= time.dt;
        // A grenade that lands on an enemy does not wait.
        if (explosive.fuse <= 0 || enemies.count_within(position.value - up * 0.6F, 0.7F) > 0) due.push_back(entity);
    });
    if (due.empty()) return;
    const Space space(world);
    for (const Entity entity : due) {
        Explosive charge = world.get<const Explosive>(entity);
        charge.radius = charge.radius < 20 ? charge.radius : 20;
        const vec3 middle = world.get<const Position>(entity).value + up * 0.3F;
        detonate(world, space, enemies, middle, charge);
    }
    for (const Entity entity : due) world.destroy(entity);
}

}  // namespace

Entity spawn_grenade(World& world, vec3 place, vec3 velocity, Entity owner) {
    constexpr float scale = 0.7F;
    const Collider ball{.radius = 0.2F,
                        .layers = layer::grenade,
                        .mask = layer::scenery | layer::prop | layer::fence,
                        .restitution = 0.25F,
                        .rolling_resistance = 0.6F};
    return world.spawn(Explosive{.is_lit = true, .fuse = 1.5F, .owner = owner}, ball, Body{.spin = {6, 0, 3}},
                       Position{place}, Rotation{}, Velocity{velocity}, Scale{vec3(scale)},
                       Look{.model = "horde.grenades"}, LocalToWorld::from(place, no_rotation, vec3(scale)),
                       OfThisGame{});
}

void add_weapons(App& app) {
    app.add_system("horde.weapons", use_weapons);
    app.add_system("horde.fuses", burn_fuses);
}

}  // namespace horde
