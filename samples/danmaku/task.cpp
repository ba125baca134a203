#include "danmaku/task.hpp"

#include <shoal/learn/nearest.hpp>
#include <shoal/physics/collider.hpp>

namespace danmaku {
namespace {

using namespace shoal;

Observation observe(const World& world, int /*agent*/) {
    const auto& player = world.singleton<Player>();
    const auto sight = [&](auto& nearest, const Position& position, vec2 velocity, float radius) {
        const vec2 offset = vec2(position.value) - player.place;
        nearest.offer(glm::dot(offset, offset), {true, offset, velocity, radius});
    };
    Nearest<Sighting, 24> bullets;
    world.query<const Position, const Velocity, const Collider, With<Bullet>>().each(
        [&](const Position& position, const Velocity& velocity, const Collider& collider) {
            sight(bullets, position, velocity.value, collider.radius);
        });
    Nearest<Sighting, 4> enemies;
    world.query<const Position, const Enemy, const Collider>().each(
        [&](const Position& position, const Enemy& enemy, const Collider& collider) {
            sight(enemies, position, enemy.step / tick_seconds, collider.radius);
        });
    Nearest<Sighting, 2> gems;
    world.query<const Position, const Gem>().each(
        [&](const Position& position, const Gem& gem) { sight(gems, position, gem.step / tick_seconds, 0); });
    return {.place = player.place,
            .lives = player.lives,
            .bombs = player.bombs,
            .guns = player.guns(),
            .shield = static_cast<float>(player.shield) * tick_seconds,
            .doomed = player.doom > 0,
            .bullets = bullets.items(),
            .enemies = enemies.items(),
            .gems = gems.items()};
}

/// The first waves are the same for every seed, so the ship starts anywhere along the bottom.
void leave_title(App& app, int /*agents*/) {
    World& world = app.world();
    world.set_singleton(Controls{.start = true});
    app.tick();
    world.singleton<Player>().place.x = Random(world.singleton<Seed>().value).uniform(-8, 8);
}

void hold_keys(World& world, int /*agent*/, const Keys& keys) {
    world.set_singleton(
        Controls{.move = {keys.right, keys.up}, .fire = keys.fire, .slow = keys.slow, .bomb = keys.bomb});
}

double worth(const World& world, int /*agent*/) {
    const auto& player = world.singleton<Player>();
    return static_cast<double>(player.score) / 1000 + 50 * player.lives;
}

}  // namespace

GameTask<Observation, Keys> task() {
    return {.ticks_per_step = 4,
            .max_steps = 10'000,
            .begin = leave_title,
            .act = hold_keys,
            .observe = observe,
            .score = worth,
            .is_over = [](const World& world, int /*agent*/) { return !world.singleton<Game>().playing(); },
            .observation_ranges = {{"", -50, 50},
                                   {"lives", 0, Player::most_in_stock},
                                   {"bombs", 0, Player::most_in_stock},
                                   {"guns", 2, 5},
                                   {"shield", 0, 3}},
            .action_ranges = {{"right", -1, 1}, {"up", -1, 1}}};
}

}  // namespace danmaku
