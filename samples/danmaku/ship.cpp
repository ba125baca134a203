#include <shoal/physics/collider.hpp>

#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr int ticks_between_shots = 4;
constexpr float shot_speed = 42;
constexpr int shield_ticks = 180;

void steer(Query<Position, With<Ship>> colliders, const Controls& controls, const Game& game, Player& player) {
    const vec2 before = player.place;
    if (game.playing() && player.doom == 0) {
        const float speed = controls.slow ? Player::slow_speed : Player::fast_speed;
        const vec2 way = controls.move / std::max(glm::length(controls.move), 1.0F);
        player.place = glm::clamp(before + way * (speed * tick_seconds), 0.5F - game.field, game.field - 0.5F);
    }
    player.step = player.place - before;
    colliders.each([&](Position& position) { position.value = vec3(player.place, 0); });
}

void shoot(const Controls& controls, const Game& game, const Player& player, Commands& commands) {
    if (!game.playing() || !controls.fire || game.clock % ticks_between_shots != 0) return;
    const float fan = controls.slow ? 0.6F : 4.5F;
    for (int gun = 0; gun < player.guns(); ++gun) {
        const float side = static_cast<float>(2 * gun + 1 - player.guns()) / 2;
        const float outward = std::abs(side) > 0.5F ? side : 0;
        commands.spawn(Shot{}, BulletKind{}, Collider{.radius = 0.2F, .layers = 0, .swept = true},
                       Position{vec3(player.place + vec2(0.36F * side, 0.3F), 0)},
                       Velocity{vec3(shot_speed * heading(180 - fan * outward), 0)}, Expiry{game.clock + 36});
    }
}

void lose_life(Game& game, Player& player, Commands& commands) {
    const Position here{vec3(player.place, 0)};
    commands.spawn(here, Flash{game.clock, 3, {1, 0.3F, 0.35F}});
    if (--player.lives <= 0) return game.end(Screen::lost);
    commands.spawn(here, Shockwave{game.clock});
    player.shield = shield_ticks;
    player.bombs = std::max(player.bombs, Player().bombs);
    player.power = std::max(player.power - Player::gems_per_gun / 2, 0);
}

void bomb_or_perish(const Controls& controls, Game& game, Player& player, Commands& commands) {
    if (!game.playing()) return;
    player.shield = std::max(player.shield - 1, 0);
    // A second press just after the first is a slip of the finger.
    if (controls.bomb && player.bombs > 0 && player.shield < shield_ticks - Shockwave::ticks / 2) {
        commands.spawn(Position{vec3(player.place, 0)}, Shockwave{game.clock, 2});
        --player.bombs;
        player.doom = 0;
        player.shield = shield_ticks;
        player.flawless = false;
    } else if (player.doom > 0) {
        if (--player.doom == 0) lose_life(game, player, commands);
    }
}

}  // namespace

void add_ship(App& app) {
    app.world().spawn(Ship{.grazes = false}, Position{}, Collider{.radius = Player::hit_radius, .layers = 0});
    app.world().spawn(Ship{.grazes = true}, Position{}, Collider{.radius = Player::graze_radius, .layers = 0});
    app.add_system("danmaku.steer", steer).in(group);
    app.add_system("danmaku.shoot", shoot).in(group);
    app.add_system("danmaku.bomb", bomb_or_perish).in(group);
}

}  // namespace danmaku
