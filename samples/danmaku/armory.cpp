#include "danmaku/armory.hpp"

#include <shoal/physics/collider.hpp>
#include <shoal/pool.hpp>

#include "danmaku/danmaku.hpp"
#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr vec2 title_emitter_place{0, 1};

void close_pool(World& world, Armory& armory, Entity prefab) {
    armory.once_reused += pool_counts(world, prefab).reused;
    world.remove<Pool>(prefab);
}

/// Brings the bullet prefabs and their pools in line with the Script and the Rules, which may have been edited.
void stock_armory(World& world) {
    const auto& kinds = world.singleton<const Script>().bullets;
    const bool pooled = world.singleton<const Rules>().pooled;
    Armory& armory = world.singleton<Armory>();
    for (; armory.prefabs.size() > kinds.size(); armory.prefabs.pop_back()) {
        close_pool(world, armory, armory.prefabs.back());
        world.destroy(armory.prefabs.back());
    }
    armory.prefabs.resize(kinds.size());

    for (std::size_t i = 0; i < kinds.size(); ++i) {
        Entity& prefab = armory.prefabs[i];
        if (!world.alive(prefab)) prefab = world.spawn(Prefab{}, Bullet{}, Position{}, Velocity{}, Expiry{});
        if (const auto* kind = world.try_get<BulletKind>(prefab); !kind || *kind != kinds[i]) {
            world.add(prefab, kinds[i]);
            world.add(prefab, Collider{.radius = kinds[i].radius, .layers = 0});
        }
        if (pooled != world.has<Pool>(prefab)) pooled ? world.add(prefab, Pool{}) : close_pool(world, armory, prefab);
    }
    tend_pools(world);  // A closed pool must go at once, or its counts would be taken twice.
}

/// The direction of a volley's middle, in degrees.
float angle_of(const Pattern& pattern, int volley, vec2 to_ship) {
    const float aim = pattern.aimed ? math::degrees(math::atan2(to_ship.x, -to_ship.y)) : 0;
    const auto turned = static_cast<float>(std::fmod(double{pattern.turn} * volley, 360));
    const float swing = static_cast<float>(volley % pattern.period) / static_cast<float>(pattern.period);
    return aim + pattern.angle + turned + pattern.sway * math::sin(2 * math::pi * swing);
}

void fire_volley(World& world, const Pattern& pattern, int volley, vec2 muzzle) {
    const auto& kinds = world.singleton<const Script>().bullets;
    const BulletKind* const kind = named(kinds, pattern.bullets[volley % pattern.bullets.size()]);
    if (!kind || world.query<Bullet>().count() >= Armory::most_bullets) return;
    Game& game = world.singleton<Game>();
    Armory& armory = world.singleton<Armory>();
    const Entity prefab = armory.prefabs[kind - kinds.data()];
    const int expiry = game.clock + ticks_in(kind->lifetime);

    // A fan has a bullet at both its ends, and a circle has no ends.
    const bool is_fan = pattern.arc < 360 && pattern.count > 1;
    const float apart = pattern.arc / static_cast<float>(pattern.count - (is_fan ? 1 : 0));
    const float middle = angle_of(pattern, volley, world.singleton<const Player>().place - muzzle);
    const float first = is_fan ? middle - pattern.arc / 2 : middle;
    for (int i = 0; i < pattern.count; ++i) {
        const float stray = game.random.uniform(-pattern.scatter, pattern.scatter);
        const vec2 way = heading(first + apart * static_cast<float>(i) + stray);
        for (int layer = 0; layer < pattern.layers; ++layer, ++armory.fired)
            launch(world, prefab, muzzle, way * (pattern.speed + pattern.speed_step * static_cast<float>(layer)),
                   expiry);
    }
}

void fire_lone_emitter(const Game& game, const Rules& rules, const Script& script, Commands& commands) {
    if (game.screen == Screen::title && !script.patterns.empty())
        fire_patterns(commands, script, {&script.patterns.front().name, 1}, title_emitter_place, game.act_age());
    if (game.playing() && game.mode == Mode::practice)
        fire_patterns(commands, script, {&rules.pattern, 1}, {0, Boss::perch_height}, game.act_age());
}

}  // namespace

void launch(World& world, Entity prefab, vec2 place, vec2 velocity, int expiry) {
    const Entity bullet = lend(world, prefab);
    if (!bullet) return;  // Someone has given the pool a limit in the debugger.
    world.get<Position>(bullet).value = vec3(place, 0);
    world.get<Velocity>(bullet).value = vec3(velocity, 0);
    world.get<Expiry>(bullet).tick = expiry;
}

void fire_patterns(Commands& commands, const Script& script, std::span<const std::string> patterns, vec2 place,
                   int age) {
    for (const std::string& name : patterns) {
        const Pattern* const pattern = named(script.patterns, name);
        const std::optional<int> volley = pattern ? pattern->volley_at(age) : std::nullopt;
        // The pattern lasts until the call, since the Script changes only between ticks.
        if (volley)
            commands.call([=, n = *volley](World& world) { fire_volley(world, *pattern, n, place + pattern->offset); });
    }
}

BulletCounts count_bullets(const World& world) {
    const auto& armory = world.singleton<Armory>();
    std::uint64_t reused = armory.once_reused;
    for (const Entity prefab : armory.prefabs) reused += pool_counts(world, prefab).reused;
    return {world.query<Bullet>().count(), armory.fired - reused, reused};
}

void add_armory(App& app) {
    app.world().set_singleton(Armory{});
    app.add_system("danmaku.armory", stock_armory).in(group);
    app.add_system("danmaku.emitter", fire_lone_emitter).in(group);
}

}  // namespace danmaku
