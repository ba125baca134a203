#include "weapons.hpp"

#include <shoal/physics.hpp>
#include <shoal/visual/look.hpp>

#include "effects.hpp"
#include "enemies.hpp"
#include "figures.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "players.hpp"

namespace horde {
namespace {

using namespace shoal;

// clang-format off
constexpr WeaponTraits weapons[weapon_count] = {
    // name     model            interval cost rays spread  range        damage push   pierces trail
    {"Rifle",   "horde.rifle",   0.09F,   1,   1,   0.012F, rifle_range, 1,     3,     3,      EffectKind::tracer},
    {"Shotgun", "horde.shotgun", 0.5F,    4,   12,  0.15F,  24,          1.4F,  4,     2,      EffectKind::pellet},
    {"Flamer",  "horde.flamer",  0.07F,   1,   0,   0.2F,   8,           0.3F,  0.15F, 0,      EffectKind::flame},
    {"Lance",   "horde.lance",   0.7F,    8,   1,   0,      rifle_range, 14,    9,     1000,   EffectKind::beam}};
// clang-format on
constexpr float empty_shot_interval = 0.35F;
constexpr float throw_interval = 0.6F;
/// What a blast does at its middle, in health and in metres a second. Both fall to nothing at its radius.
constexpr float blast_damage = 9;
constexpr float blast_speed = 10;
/// What a bloater's does to a player there.
constexpr float foul_damage = 35;

void light_fuse(World& world, Entity entity, Entity by) {
    Explosive* const explosive = world.try_get<Explosive>(entity);
    if (!explosive || explosive->is_lit) return;
    explosive->is_lit = true;
    explosive->owner = by;
}

/// A player's weapon, as their boons make it.
WeaponTraits improved(const Player& player, Weapon weapon) {
    WeaponTraits traits = traits_of(weapon);
    traits.damage *= 1 + 0.5F * player.rank(Boon::damage);
    traits.interval /= 1 + 0.2F * player.rank(Boon::haste);
    traits.pierces += static_cast<std::size_t>(2 * player.rank(Boon::pierce));
    return traits;
}

/// One pull of a trigger.
class Shot {
public:
    Shot(World& world, const Space& space, Entity shooter, const WeaponTraits& weapon)
        : world_(world),
          space_(space),
          enemies_(world.singleton<const EnemyIndex>()),
          shooter_(shooter),
          weapon_(weapon) {}

    void fire(Ray aim) {
        Siege& siege = world_.singleton<Siege>();
        ++siege.shots;
        const Entity gun = world_.get<const Player>(shooter_).rifle;
        send_event(world_, Gunshot{gun});
        const auto* const held = world_.try_get<const LocalToWorld>(gun);
        const vec3 from = held ? held->value * vec4(muzzle, 1) : aim.origin;
        if (weapon_.rays == 0) show(world_, {weapon_.trail, from, aim.direction * burn(aim)});
        if (weapon_.rays > 1) show(world_, {EffectKind::volley, from, aim.direction});
        for (int i = 0; i < weapon_.rays; ++i) {
            const Ray ray{aim.origin, glm::normalize(aim.direction + siege.random.direction() * weapon_.spread)};
            show(world_, {weapon_.trail, from, ray.origin + ray.direction * trace(ray) - from});
        }
    }

private:
    Hit first_wall(const Ray& ray) const {
        return space_.cast_ray(ray, {.reach = weapon_.range, .mask = layer::scenery | layer::prop});
    }

    void hit(Entity enemy, vec3 direction) {
        wound_enemy(world_, enemy, weapon_.damage, level(flat(direction)) * weapon_.push, shooter_);
        world_.get<Player>(shooter_).since_hit = 0;
    }

    /// Returns how far the ray has got.
    float trace(const Ray& ray) {
        const Hit wall = first_wall(ray);
        const float length = wall ? wall.distance : weapon_.range;
        std::size_t pierced = 0;
        for (const auto& [distance, entity] : enemies_.pierce(ray, length)) {
            hit(entity, ray.direction);
            show(world_, {EffectKind::gore, ray.origin + ray.direction * distance, ray.direction});
            if (++pierced == weapon_.pierces) return distance;
        }
        if (!wall) return length;
        show(world_, {EffectKind::sparks, wall.point, wall.normal});
        light_fuse(world_, wall.entity, shooter_);
        Body* const body = world_.has<Prop>(wall.entity) ? world_.try_get<Body>(wall.entity) : nullptr;
        const auto* const middle = world_.try_get<const Position>(wall.entity);
        if (body && middle) body->add_impulse(ray.direction * 25.0F, wall.point - middle->value);
        return length;
    }

    /// Returns how far the middle of the flame has got.
    float burn(const Ray& aim) {
        enemies_.each_within(aim.origin - up, weapon_.range + 1, [&](const EnemyIndex::Entry& entry) {
            const vec3 line = entry.chest() - aim.origin;
            const float ahead = glm::dot(line, aim.direction);
            const float aside = glm::length(line - aim.direction * ahead);
            if (ahead > 0 && ahead < weapon_.range && aside < 0.7F * entry.size + weapon_.spread * ahead &&
                is_in_sight(space_, aim.origin, entry.chest()))
                hit(entry.entity, aim.direction);
        });
        const Hit wall = first_wall(aim);
        if (wall) light_fuse(world_, wall.entity, shooter_);
        return wall ? wall.distance : weapon_.range;
    }

    World& world_;
    const Space& space_;
    const EnemyIndex& enemies_;
    Entity shooter_;
    const WeaponTraits& weapon_;
};

Weapon next_weapon(const Player& player) {
    auto next = static_cast<std::size_t>(player.weapon);
    do next = (next + 1) % weapon_count;
    while (!player.owns(static_cast<Weapon>(next)));
    return static_cast<Weapon>(next);
}

/// Takes the bullets for a shot. A player who has too few still fires a rifle, but slowly.
WeaponTraits load(World& world, Entity entity, const Player& player) {
    const std::uint32_t bullets = count_held(world, entity, Item::bullets);
    const bool has_enough = bullets >= traits_of(player.weapon).cost;
    WeaponTraits weapon = improved(player, has_enough ? player.weapon : Weapon::rifle);
    if (!has_enough) weapon.interval = empty_shot_interval;
    set_held(world, entity, Item::bullets, bullets - std::min(bullets, weapon.cost));
    return weapon;
}

void use_weapons(World& world, const Time& time) {
    const Space space(world);
    for (const Entity entity : standing_players(world)) {
        const Intent intent = world.get<const Intent>(entity);
        const Ray ray{eyes_of(world.get<const Position>(entity).value), math::normalize_or(intent.aim, {0, 0, 1})};
        if (intent.swap) take_up(world, entity, next_weapon(world.get<const Player>(entity)));
        Player player = world.get<const Player>(entity);
        player.reload = std::max(player.reload - time.dt, 0.0F);
        player.rethrow = std::max(player.rethrow - time.dt, 0.0F);
        if (intent.grenade && player.rethrow == 0 && spend(world, entity, Item::grenades)) {
            player.rethrow = throw_interval;
            const Entity grenade = spawn_grenade(world, ray.origin, ray.direction * 15.0F + up * 3.5F, entity);
            world.get<Explosive>(grenade).radius *= 1 + 0.25F * player.rank(Boon::powder);
        }
        const bool fires = intent.fire && player.reload == 0;
        const WeaponTraits weapon = fires ? load(world, entity, player) : WeaponTraits();
        if (fires) {
            player.reload = weapon.interval;
            player.since_shot = 0;
        }
        world.get<Player>(entity) = player;
        if (fires) Shot(world, space, entity, weapon).fire(ray);
    }
}

/// Wounds and throws the enemies in sight, and throws props and players. Only a foul blast harms those.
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
    for (const Entity player : charge.is_foul ? standing_players(world) : std::vector<Entity>()) {
        const float strength = strength_at(world.get<const Position>(player).value);
        if (strength > 0) wound_player(world, player, foul_damage * strength, middle);
    }
    show(world, {charge.is_foul ? EffectKind::burst : EffectKind::blast, middle, up * charge.radius});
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

const WeaponTraits& traits_of(Weapon weapon) { return weapons[static_cast<std::size_t>(weapon)]; }

void take_up(World& world, Entity entity, Weapon weapon) {
    Player& player = world.get<Player>(entity);
    player.weapon = weapon;
    if (const Entity gun = player.rifle; world.has<Look>(gun))
        world.add(gun, look::plain(std::string(traits_of(weapon).model), vec3(1)));
}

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
