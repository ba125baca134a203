#include <shoal/pool.hpp>

#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

/// A ship above this y draws every gem to it, as a reward for the risk.
constexpr float harvest_line = 3;
constexpr float magnet_radius = 2.2F;
constexpr float homing_step = 0.4F;
constexpr std::uint64_t points_per_swept_bullet = 20;

void gather_gems(Query<Gem, Position> gems, const Game& game, Player& player, Commands& commands) {
    if (game.paused()) return;
    const bool harvests = player.place.y > harvest_line || player.shield > 0 || game.act == Act::cleared;
    gems.each([&](Entity entity, Gem& gem, Position& position) {
        const vec2 to_ship = player.place - vec2(position.value);
        const float distance = glm::length(to_ship);
        gem.homing = game.playing() && (gem.homing || harvests || distance < magnet_radius);
        if (gem.homing && distance <= homing_step) {
            player.score += player.gem_value();
            player.power = std::min(player.power + 1, Player::full_power);
            return commands.destroy(entity);
        }
        gem.step = gem.homing ? to_ship * (homing_step / distance) : glm::mix(gem.step, vec2(0, -0.07F), 0.03F);
        position.value += vec3(gem.step, 0);
        if (position.value.y < -game.field.y - 1) commands.destroy(entity);
    });
}

void spread_shockwaves(Query<const Shockwave, const Position> waves, Query<const Position, With<Bullet>> bullets,
                       Query<const Position, Enemy> enemies, const Game& game, Player& player, Commands& commands) {
    if (game.paused()) return;
    waves.each([&](Entity entity, const Shockwave& wave, const Position& center) {
        const int age = game.clock - wave.began;
        if (age >= Shockwave::ticks) return commands.destroy(entity);
        const float radius = Shockwave::growth * static_cast<float>(age);
        const auto reaches = [&](const Position& position) {
            const vec3 away = position.value - center.value;
            return glm::dot(away, away) < radius * radius;
        };
        bullets.each([&](Entity bullet, const Position& position) {
            if (!reaches(position)) return;
            give_back(commands, bullet);
            if (game.mode == Mode::stress) return;
            player.score += points_per_swept_bullet;
            commands.spawn(position, Flash{game.clock, 0.25F, {1, 0.85F, 0.5F}});
        });
        enemies.each(
            [&](const Position& position, Enemy& enemy) { enemy.damage += reaches(position) ? wave.damage : 0; });
    });
}

void fade_flashes(Query<const Flash> flashes, const Game& game, Commands& commands) {
    flashes.each([&](Entity entity, const Flash& flash) {
        if (game.clock - flash.began >= Flash::ticks) commands.destroy(entity);
    });
}

void honor_score(Game& game, Player& player, Commands& commands) {
    if (game.mode != Mode::campaign) return;
    game.best_score = std::max(game.best_score, player.score);
    if (!game.playing() || player.score < player.next_life_at) return;
    player.next_life_at *= 2;
    player.lives = std::min(player.lives + 1, Player::most_in_stock);
    commands.spawn(Position{vec3(player.place, 0)}, Flash{game.clock, 2, {0.4F, 1, 0.6F}});
}

}  // namespace

void drop_gems(Commands& commands, vec2 place, int count) {
    for (int i = 0; i < count; ++i) {
        const float side = static_cast<float>(2 * i + 1 - count) / static_cast<float>(count);
        const float vigor = i % 2 == 0 ? 0.14F : 0.09F;
        commands.spawn(Position{vec3(place, 0)}, Gem{vigor * heading(180 + 80 * side)});
    }
}

void add_rewards(App& app) {
    app.add_system("danmaku.gems", gather_gems).in(group);
    app.add_system("danmaku.shockwaves", spread_shockwaves).in(group);
    app.add_system("danmaku.flashes", fade_flashes).in(group);
    app.add_system("danmaku.score", honor_score).in(group);
}

}  // namespace danmaku
