#include <shoal/physics/collision.hpp>

#include "danmaku/systems.hpp"

// Events come in the order of entity ids, which pooling changes. Nothing here depends on that order, so a game takes
// the same course with pools and without.
namespace danmaku {
namespace {

using namespace shoal;

/// The ticks after a hit in which a bomb still saves the ship (a death bomb).
constexpr int grace_ticks = 10;
constexpr std::uint64_t points_per_graze = 100;

void touch_ship(EventReader<Collision>& collisions, Lookup<const Ship> ships, const Game& game, Player& player,
                Commands& commands) {
    std::uint64_t grazes = 0;
    bool is_hit = false;
    for (const Collision& touch : collisions.read()) {
        const bool by_bullet = touch.between<Ship, Bullet>();
        if (touch.phase == CollisionPhase::exit || !(by_bullet || touch.between<Ship, Enemy>())) continue;
        if (!ships[touch.a].grazes) {
            is_hit = true;
        } else if (by_bullet && touch.phase == CollisionPhase::enter) {
            ++grazes;
        }
    }
    if (!game.playing() || player.shield > 0 || player.doom > 0) return;

    if (grazes > 0) {
        const bool earns_bomb = player.grazes % Player::grazes_per_bomb + grazes >= Player::grazes_per_bomb;
        if (earns_bomb) player.bombs = std::min(player.bombs + 1, Player::most_in_stock);
        player.grazes += grazes;
        player.score += points_per_graze * grazes;
        commands.spawn(Position{vec3(player.place, 0)}, Flash{game.clock, 0.35F, {0.7F, 0.9F, 1}});
    }
    if (!is_hit) return;
    ++player.hits;
    player.flawless = false;
    if (game.mode == Mode::campaign) {
        player.doom = grace_ticks;
    } else {
        player.shield = Player::practice_shield_ticks;
    }
}

void land_shots(EventReader<Collision>& collisions, Lookup<Enemy> enemies, const Game& game, Player& player,
                Commands& commands) {
    for (const Collision& touch : collisions.read()) {
        if (touch.phase == CollisionPhase::exit || !touch.between<Enemy, Shot>() || game.paused()) continue;
        Enemy& enemy = enemies[touch.a];
        ++enemy.damage;
        enemy.hurt_at = game.clock;
        player.score += 10;
        commands.destroy(touch.b);
    }
}

}  // namespace

void add_contacts(App& app) {
    add_collisions<Ship, Bullet>(app, "danmaku.ship_and_bullets").in(group);
    add_collisions<Ship, Enemy>(app, "danmaku.ship_and_enemies").in(group);
    add_collisions<Enemy, Shot>(app, "danmaku.enemies_and_shots").in(group);
    app.add_system("danmaku.touches", touch_ship).in(group);
    app.add_system("danmaku.shots", land_shots).in(group);
}

}  // namespace danmaku
